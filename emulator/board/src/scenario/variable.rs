//! What a step expects of a variable of the firmware.

use crate::diagnostic::{Diagnostic, Result, Severity, suggest};
use crate::formats::{Fields, Node};

const TYPES: [&str; 9] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32"];

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    least: f64,
    most: f64,
    /// `u`, `i` or `f`, and the size in bytes.
    layout: Option<(char, usize)>,
    offset: usize,
}

impl Expectation {
    pub fn read(fields: Fields) -> Result<Self> {
        let number = |name: &str| fields.read(name, Node::number);
        let (least, most) = match (number("min")?, number("max")?) {
            (None, None) => {
                fields.only(&["name", "value", "tolerance", "type", "offset"])?;
                let (value, tolerance) = (fields.require("value")?.number()?, number("tolerance")?.unwrap_or(0.0));
                (value - tolerance, value + tolerance)
            }
            (least, most) => {
                fields.only(&["name", "min", "max", "type", "offset"])?;
                (least.unwrap_or(f64::NEG_INFINITY), most.unwrap_or(f64::INFINITY))
            }
        };
        let layout = fields.read("type", |node| {
            let name = node.text()?;
            let known = Some(name)
                .filter(|name| TYPES.contains(name))
                .and_then(|name| Some((name.chars().next()?, name[1..].parse::<usize>().ok()? / 8)));
            known.ok_or_else(|| node.place.error(format!("unknown type `{name}`")).help(suggest(name, "types", TYPES)))
        })?;
        Ok(Self {
            least,
            most,
            layout,
            offset: fields.read("offset", |node| node.count(0xffff))?.unwrap_or(0) as usize,
        })
    }

    /// Why the variable's bytes do not meet it, if they do not.
    pub fn mismatch(&self, name: &str, bytes: &[u8]) -> Result<Option<String>> {
        let size = self.layout.map_or(bytes.len(), |(_, size)| size);
        let Some(own) = bytes.get(self.offset..self.offset + size).filter(|_| size.is_power_of_two() && size <= 8)
        else {
            let help = "give the `type` to read, such as `u8`, and an `offset` in bytes that keeps it inside";
            return Err(Diagnostic::new(Severity::BadInput, format!("`{name}` has {} bytes", bytes.len())).help(help));
        };
        let (raw, unused) = (own.iter().rev().fold(0, |raw: u64, &byte| raw << 8 | u64::from(byte)), 64 - 8 * size);
        let (signed, float) = ((raw << unused) as i64 >> unused, f32::from_bits(raw as u32));
        let within = |value: f64| (self.least..=self.most).contains(&value);
        let readings = [
            ('i', signed.to_string(), within(signed as f64)),
            ('u', raw.to_string(), within(raw as f64)),
            ('f', float.to_string(), (self.least as f32..=self.most as f32).contains(&float)),
        ];
        // An ELF symbol has a size and no type, so with none given, every likely one is tried.
        let looks_float = size == 4 && (1e-9..1e9).contains(&float.abs());
        let likely = |kind: char| self.layout.map_or(kind != 'f' || looks_float, |(own, _)| own == kind);
        let mut readings: Vec<_> = readings.into_iter().filter(|&(kind, ..)| likely(kind)).collect();
        readings.dedup_by(|a, b| a.1 == b.1);
        let shown = readings.iter().map(|(_, text, _)| text.as_str()).collect::<Vec<_>>().join(" or ");
        let passes = readings.iter().filter(|&&(.., holds)| holds).count();
        let is_open_ended = self.least.is_infinite() || self.most.is_infinite();
        if is_open_ended && (1..readings.len()).contains(&passes) {
            let cause = format!("`{name}` is {shown}, depending on its type");
            return Err(Diagnostic::new(Severity::BadInput, cause)
                .help("give its `type`, such as `i16` for an `int` or `f32` for a `float`"));
        }
        let wanted = match (self.least, self.most) {
            (least, most) if least == most => least.to_string(),
            (least, f64::INFINITY) => format!("at least {least}"),
            (f64::NEG_INFINITY, most) => format!("at most {most}"),
            (least, most) => format!("from {least} to {most}"),
        };
        Ok((passes == 0).then(|| format!("`{name}` is {shown}, not {wanted}")))
    }
}
