//! Parses numbers with the multipliers and units that are printed on components.

/// The units that may follow a number, in lower case. They are ignored.
const UNITS: [&str; 6] = ["ohms", "ohm", "ω", "hz", "v", "px"];
/// The letters that scale a number. As in `4k7`, one may also stand in for the decimal point.
const MULTIPLIERS: [(char, f64); 3] = [('k', 1e3), ('m', 1e6), ('r', 1.0)];

/// Reads a number as people write it on parts: `220`, `4.7k`, `4k7`, `1M`, `16m`, `220Ω`, `3.3V` or `0x27`.
///
/// No attribute is measured in thousandths, so `m` is mega, as in Wokwi's `frequency`.
pub fn parse_quantity(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase().replace(' ', "");
    if let Some(hex) = text.strip_prefix("0x") {
        return u32::from_str_radix(hex, 16).ok().map(f64::from);
    }
    let without_unit = UNITS.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text);
    let number = parse_with_multiplier(without_unit)?;
    if number.is_finite() { Some(number) } else { None }
}

fn parse_with_multiplier(text: &str) -> Option<f64> {
    for (letter, multiplier) in MULTIPLIERS {
        if let Some((before, after)) = text.split_once(letter) {
            let digits = if after.is_empty() { before.to_owned() } else { format!("{before}.{after}") };
            let number: f64 = digits.parse().ok()?;
            return Some(number * multiplier);
        }
    }
    text.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::parse_quantity;

    #[test]
    fn quantities_read_as_people_write_them() {
        assert_eq!(parse_quantity("220"), Some(220.0));
        assert_eq!(parse_quantity(" 4.7k"), Some(4700.0));
        assert_eq!(parse_quantity("4K7"), Some(4700.0));
        assert_eq!(parse_quantity("1M"), Some(1e6));
        assert_eq!(parse_quantity("220Ω"), Some(220.0));
        assert_eq!(parse_quantity("10 kOhm"), Some(1e4));
        assert_eq!(parse_quantity("330R"), Some(330.0));
        assert_eq!(parse_quantity("16m"), Some(16e6));
        assert_eq!(parse_quantity("8 MHz"), Some(8e6));
        assert_eq!(parse_quantity("3.3V"), Some(3.3));
        assert_eq!(parse_quantity("0x27"), Some(39.0));
        assert_eq!(parse_quantity("1e3"), Some(1000.0));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "k", "many", "inf", "NaN", "1k2k"] {
            assert_eq!(parse_quantity(text), None, "{text}");
        }
    }
}
