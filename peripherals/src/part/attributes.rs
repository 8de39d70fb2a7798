//! The attributes that a diagram gives a part, checked against what its kind declares.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::art::Color;
use crate::base::Timebase;

/// An attribute as the diagram writes it. Numbers and booleans arrive as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// One string.
    Text(String),
    /// A list of strings.
    List(Vec<String>),
}

/// The values that an attribute takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accepts {
    /// Any text.
    Text,
    /// A CSS colour.
    Color,
    /// Off for `0`, `false` and `off`, and otherwise on.
    Flag,
    /// One of these words, in any case.
    Choice(&'static [&'static str]),
    /// A whole number from the first to the second.
    Count(u32, u32),
    /// A number from the first to the second, which may have a suffix as in `4.7k`.
    Number(f64, f64),
}

impl std::fmt::Display for Accepts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Accepts::Text => formatter.write_str("text"),
            Accepts::Color => formatter.write_str("a colour, such as `red` or `#ff8000`"),
            Accepts::Flag => formatter.write_str("0 or 1"),
            Accepts::Choice(words) => write!(formatter, "one of {}", words.join(", ")),
            Accepts::Count(least, most) => write!(formatter, "a whole number from {least} to {most}"),
            Accepts::Number(least, most) => write!(formatter, "a number from {least} to {most}"),
        }
    }
}

/// One attribute of a kind of part.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// Its key under `attrs`.
    pub name: &'static str,
    /// The values that it takes.
    pub accepts: Accepts,
    /// Its value when it is missing or empty.
    pub default: &'static str,
    /// What it means.
    pub about: &'static str,
}

impl Attribute {
    /// From its fields, in their order.
    pub const fn new(name: &'static str, accepts: Accepts, default: &'static str, about: &'static str) -> Self {
        Self { name, accepts, default, about }
    }

    /// Whether this is its key, in either spelling.
    pub fn is_called(&self, key: &str) -> bool {
        key == self.name || key == hyphenated(self.name)
    }

    fn takes(&self, text: &str) -> bool {
        let within = |least: f64, most: f64| parse_quantity(text).filter(|number| (least..=most).contains(number));
        match self.accepts {
            Accepts::Text | Accepts::Flag => true,
            Accepts::Color => Color::parse(text).is_some(),
            Accepts::Choice(words) => words.iter().any(|word| word.eq_ignore_ascii_case(text.trim())),
            Accepts::Count(least, most) => {
                within(least.into(), most.into()).is_some_and(|number| number.fract() == 0.0)
            }
            Accepts::Number(least, most) => within(least, most).is_some(),
        }
    }
}

/// A value that its attribute does not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadAttribute {
    /// The attribute's key.
    pub name: &'static str,
    /// What is wrong, as the end of a sentence about the attribute.
    pub cause: String,
    /// Whether the part cannot be built. Otherwise the default is used, as Wokwi does.
    pub fatal: bool,
}

/// Reads a number as people write it on parts: `220`, `4.7k`, `4k7`, `1M`, `16m`, `220Ω`, `3.3V` or `0x27`.
///
/// Nothing here is measured in thousandths, so `m` is mega, as in Wokwi's `frequency`.
pub fn parse_quantity(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase().replace(' ', "");
    if let Some(hex) = text.strip_prefix("0x") {
        return u32::from_str_radix(hex, 16).ok().map(f64::from);
    }
    let bare = ["ohms", "ohm", "ω", "hz", "v", "px"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text);
    let scaled = [('k', 1e3), ('m', 1e6), ('r', 1.0)]
        .iter()
        .find_map(|&(letter, scale)| Some((bare.split_once(letter)?, scale)));
    let number = match scaled {
        Some(((whole, ""), scale)) => whole.parse::<f64>().ok()? * scale,
        Some(((whole, fraction), scale)) => format!("{whole}.{fraction}").parse::<f64>().ok()? * scale,
        None => bare.parse().ok()?,
    };
    number.is_finite().then_some(number)
}

/// Wokwi also takes `i2c-address` for `i2cAddress`.
fn hyphenated(name: &str) -> String {
    name.chars().flat_map(|it| [it.is_uppercase().then_some('-'), Some(it.to_ascii_lowercase())]).flatten().collect()
}

/// All that a part is built from. The getters take the names that the part's kind declares.
#[derive(Clone, Debug)]
pub struct Settings {
    values: BTreeMap<&'static str, String>,
    /// The circuit's clock.
    pub timebase: Timebase,
    seed: u64,
}

impl Settings {
    /// Checks the `given` attributes of the part `id`. Each that is refused keeps its default.
    pub fn new(
        declared: &[Attribute],
        given: &BTreeMap<String, Value>,
        id: &str,
        timebase: Timebase,
        seed: u64,
    ) -> (Self, Vec<BadAttribute>) {
        let mut refused = Vec::new();
        let mut check = |attribute: &Attribute| {
            let text = match given.get(attribute.name).or_else(|| given.get(&hyphenated(attribute.name)))? {
                Value::Text(text) => text.clone(),
                Value::List(items) => items.join("\n"),
            };
            if !text.is_empty() && !attribute.takes(&text) {
                let fatal = matches!(attribute.accepts, Accepts::Count(..) | Accepts::Number(..));
                let cause = format!("is {text:?}, but must be {}", attribute.accepts);
                refused.push(BadAttribute { name: attribute.name, cause, fatal });
                return None;
            }
            Some(text).filter(|text| !text.is_empty())
        };
        let values = declared.iter().map(|it| (it.name, check(it).unwrap_or_else(|| it.default.into()))).collect();
        // FNV-1a of the id gives each part a stream of its own, so adding a part changes no other's.
        let own = id
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        (Self { values, timebase, seed: seed ^ own }, refused)
    }

    /// An [`Accepts::Text`].
    pub fn text(&self, name: &str) -> &str {
        debug_assert!(self.values.contains_key(name), "the kind does not declare `{name}`");
        self.values.get(name).map_or("", String::as_str)
    }

    /// Whether an [`Accepts::Choice`] is `word`.
    pub fn is(&self, name: &str, word: &str) -> bool {
        self.text(name).trim().eq_ignore_ascii_case(word)
    }

    /// An [`Accepts::Flag`].
    pub fn flag(&self, name: &str) -> bool {
        !["0", "false", "off"].iter().any(|off| self.is(name, off))
    }

    /// An [`Accepts::Number`].
    pub fn number(&self, name: &str) -> f64 {
        parse_quantity(self.text(name)).unwrap_or(0.0)
    }

    /// An [`Accepts::Count`].
    pub fn count(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    /// An [`Accepts::Color`], or `None` if it is unset and has no default.
    pub fn color(&self, name: &str) -> Option<Color> {
        Color::parse(self.text(name))
    }

    /// The part's own random stream. PCG's output is fixed across versions and platforms.
    pub fn random(&self) -> Pcg64Mcg {
        Pcg64Mcg::seed_from_u64(self.seed)
    }
}

#[cfg(test)]
mod tests {
    use super::parse_quantity;

    #[test]
    fn quantities_read_as_people_write_them() {
        let written = ["220", " 4.7k", "4K7", "1M", "220Ω", "10 kOhm", "330R", "16m", "8 MHz", "3.3V", "0x27", "1e3"];
        let meant = [220.0, 4700.0, 4700.0, 1e6, 220.0, 1e4, 330.0, 16e6, 8e6, 3.3, 39.0, 1000.0];
        assert_eq!(written.map(parse_quantity), meant.map(Some));
        assert_eq!(["", "k", "many", "inf", "NaN", "1k2k"].map(parse_quantity), [None; 6]);
    }
}
