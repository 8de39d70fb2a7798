//! What a step expects of a variable of the firmware.

use super::form::key_names;
use super::table::{VARIABLE_RANGE, VARIABLE_VALUE};
use crate::diagnostic::{Diagnostic, Result, Severity, suggest};
use crate::formats::{Fields, Node};

/// The words of the key `type`.
pub(super) const TYPE_NAMES: [&str; 9] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32"];
const MAX_OFFSET: u64 = 0xffff;

/// The range that a variable's value is to lie in, and how to read that value from its bytes.
#[derive(Clone, Debug)]
pub(super) struct ExpectedValue {
    least: f64,
    most: f64,
    /// `None` if the step gives no `type`.
    number_type: Option<NumberType>,
    offset: usize,
}

#[derive(Clone, Copy, Debug)]
struct NumberType {
    encoding: Encoding,
    bytes: usize,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Signed,
    Unsigned,
    Float,
}

/// The value of some bytes in one encoding.
struct Reading {
    text: String,
    is_in_range: bool,
}

impl NumberType {
    fn read(node: &Node) -> Result<Self> {
        let name = node.text()?;
        let (encoding, bytes) = match name {
            "u8" => (Encoding::Unsigned, 1),
            "i8" => (Encoding::Signed, 1),
            "u16" => (Encoding::Unsigned, 2),
            "i16" => (Encoding::Signed, 2),
            "u32" => (Encoding::Unsigned, 4),
            "i32" => (Encoding::Signed, 4),
            "u64" => (Encoding::Unsigned, 8),
            "i64" => (Encoding::Signed, 8),
            "f32" => (Encoding::Float, 4),
            _ => {
                return Err(node
                    .place
                    .error(format!("unknown type `{name}`"))
                    .help(suggest(name, "types", TYPE_NAMES)));
            }
        };
        Ok(Self { encoding, bytes })
    }
}

impl ExpectedValue {
    pub fn read(fields: Fields) -> Result<Self> {
        let min = fields.read("min", Node::number)?;
        let max = fields.read("max", Node::number)?;
        let mut least = min.unwrap_or(f64::NEG_INFINITY);
        let mut most = max.unwrap_or(f64::INFINITY);
        if min.is_some() || max.is_some() {
            fields.only(&key_names(&[VARIABLE_RANGE]))?;
        } else {
            fields.only(&key_names(&[VARIABLE_VALUE]))?;
            let value = fields.require("value")?.number()?;
            let tolerance = fields.read("tolerance", Node::number)?.unwrap_or(0.0);
            least = value - tolerance;
            most = value + tolerance;
        }
        let number_type = fields.read("type", NumberType::read)?;
        let offset = fields.read("offset", |node| node.count(MAX_OFFSET))?.unwrap_or(0);
        Ok(Self { least, most, number_type, offset: offset as usize })
    }

    /// Why the variable `name`, which holds `bytes`, is not as expected, or `None` if it is.
    pub fn mismatch(&self, name: &str, bytes: &[u8]) -> Result<Option<String>> {
        let size = self.number_type.map_or(bytes.len(), |number_type| number_type.bytes);
        let number = bytes.get(self.offset..self.offset + size).filter(|_| matches!(size, 1 | 2 | 4 | 8));
        let Some(number) = number else {
            let help = "give the `type` to read, such as `u8`, and an `offset` in bytes that keeps it inside";
            return Err(Diagnostic::new(Severity::BadInput, format!("`{name}` has {} bytes", bytes.len())).help(help));
        };
        let readings = self.readings(number);
        let texts: Vec<&str> = readings.iter().map(|reading| reading.text.as_str()).collect();
        let shown = texts.join(" or ");
        let passes = readings.iter().filter(|reading| reading.is_in_range).count();
        if passes == 0 {
            return Ok(Some(format!("`{name}` is {shown}, not {}", self.describe())));
        }
        let is_open_ended = self.least.is_infinite() || self.most.is_infinite();
        if is_open_ended && passes < readings.len() {
            let help = "give its `type`, such as `i16` for an `int` or `f32` for a `float`";
            let cause = format!("`{name}` is {shown}, depending on its type");
            return Err(Diagnostic::new(Severity::BadInput, cause).help(help));
        }
        Ok(None)
    }

    /// The different values that a little-endian number may have. An ELF symbol has a size and no type, so with no
    /// `type` given, every likely one is tried.
    fn readings(&self, number: &[u8]) -> Vec<Reading> {
        let mut padded = [0; 8];
        padded[..number.len()].copy_from_slice(number);
        let unsigned = u64::from_le_bytes(padded);
        let unused_bits = 64 - 8 * number.len();
        let signed = (unsigned << unused_bits) as i64 >> unused_bits;
        let float = f32::from_bits(unsigned as u32);
        let looks_like_a_float = number.len() == 4 && (1e-9..1e9).contains(&float.abs());
        let encodings = match self.number_type {
            Some(number_type) => vec![number_type.encoding],
            None if looks_like_a_float => vec![Encoding::Signed, Encoding::Unsigned, Encoding::Float],
            None => vec![Encoding::Signed, Encoding::Unsigned],
        };
        let range = self.least..=self.most;
        let float_range = self.least as f32..=self.most as f32;
        let reading = |encoding: Encoding| match encoding {
            Encoding::Signed => Reading { text: signed.to_string(), is_in_range: range.contains(&(signed as f64)) },
            Encoding::Unsigned => {
                Reading { text: unsigned.to_string(), is_in_range: range.contains(&(unsigned as f64)) }
            }
            Encoding::Float => Reading { text: float.to_string(), is_in_range: float_range.contains(&float) },
        };
        let mut readings: Vec<Reading> = encodings.into_iter().map(reading).collect();
        readings.dedup_by(|later, earlier| later.text == earlier.text);
        readings
    }

    fn describe(&self) -> String {
        match (self.least, self.most) {
            (least, most) if least == most => least.to_string(),
            (least, f64::INFINITY) => format!("at least {least}"),
            (f64::NEG_INFINITY, most) => format!("at most {most}"),
            (least, most) => format!("from {least} to {most}"),
        }
    }
}
