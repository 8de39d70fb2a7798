//! Durations as scenarios and the command line write them.

use std::time::Duration;

/// Each unit in nanoseconds. Those that end in another come first.
const UNITS: [(&str, u128); 7] = [
    ("ns", 1),
    ("us", 1000),
    ("µs", 1000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("min", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

/// Reads a number and a unit, such as `2.5s` or `100 ms`. The units are `ns`, `us`, `ms`, `s`, `min` and `h`.
///
/// The error says what a duration looks like.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let lower = text.trim().to_lowercase();
    let with_unit = UNITS.iter().find_map(|&(unit, nanos)| Some((lower.strip_suffix(unit)?.trim_end(), nanos)));
    let nanos = match with_unit {
        Some((number, unit)) => scaled(number, unit),
        None => scaled(&lower, UNITS[4].1).filter(|&nanos| nanos == 0),
    };
    let nanos = nanos.and_then(|nanos| u64::try_from(nanos).ok());
    nanos.map(Duration::from_nanos).ok_or_else(|| format!("`{text}` is not a duration, such as `250ms` or `1.5s`"))
}

/// In integers, so that a time which was written out reads back as the same cycle.
fn scaled(number: &str, unit: u128) -> Option<u128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{whole}{fraction}");
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(digits.parse::<u128>().ok()?.checked_mul(unit)? / 10_u128.checked_pow(fraction.len() as u32)?)
}

/// A duration that reads back exactly, in the largest unit that keeps it whole.
pub(crate) fn written(duration: Duration) -> String {
    let nanos = duration.as_nanos();
    let (unit, size) =
        [UNITS[4], UNITS[3], UNITS[1]].into_iter().find(|&(_, size)| nanos.is_multiple_of(size)).unwrap_or(UNITS[0]);
    format!("{}{unit}", nanos / size)
}

/// A time for messages, such as `1.250 s`.
pub(crate) fn seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_exactly() {
        let written = ["1.5s", "100.ms", "1 us", "7NS", "0", "0.0", ".5s", "2min", "1h", "1.000000001s"];
        let nanos =
            [1_500_000_000, 100_000_000, 1000, 7, 0, 0, 500_000_000, 120_000_000_000, 3_600_000_000_000, 1_000_000_001];
        assert_eq!(written.map(|text| parse_duration(text).unwrap()), nanos.map(Duration::from_nanos));
    }

    #[test]
    fn anything_else_is_refused() {
        for text in
            ["", "5", "s", "-1s", "+1s", "1e3s", "1.2.3s", "1 day", "99999999999999999999999999999999999999999h"]
        {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
