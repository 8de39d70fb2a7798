//! Durations as scenarios and the command line write them.

use std::time::Duration;

/// A unit of time.
#[derive(Clone, Copy)]
struct TimeUnit {
    suffix: &'static str,
    nanos: u128,
}

const NANOSECOND: TimeUnit = TimeUnit { suffix: "ns", nanos: 1 };
const MICROSECOND: TimeUnit = TimeUnit { suffix: "us", nanos: 1000 };
const MILLISECOND: TimeUnit = TimeUnit { suffix: "ms", nanos: 1_000_000 };
const SECOND: TimeUnit = TimeUnit { suffix: "s", nanos: 1_000_000_000 };
const MINUTE: TimeUnit = TimeUnit { suffix: "min", nanos: 60 * SECOND.nanos };
const HOUR: TimeUnit = TimeUnit { suffix: "h", nanos: 60 * MINUTE.nanos };

/// The units in the order that they are tried: `s` comes after the suffixes that end in it.
const UNITS: [TimeUnit; 7] =
    [NANOSECOND, MICROSECOND, TimeUnit { suffix: "µs", ..MICROSECOND }, MILLISECOND, SECOND, MINUTE, HOUR];

/// Reads a duration as a number and a unit, such as `2.5s` or `100 ms`. The units are `ns`, `us`, `ms`, `s`, `min`
/// and `h`. Zero needs no unit.
///
/// The error is a message for the user, which says what a duration looks like.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let nanos = parse_nanos(&text.trim().to_lowercase());
    match nanos.map(u64::try_from) {
        Some(Ok(nanos)) => Ok(Duration::from_nanos(nanos)),
        _ => Err(format!("`{text}` is not a duration, such as `250ms` or `1.5s`")),
    }
}

/// Reads a duration in lower case, as nanoseconds.
fn parse_nanos(text: &str) -> Option<u128> {
    for unit in UNITS {
        if let Some(number) = text.strip_suffix(unit.suffix) {
            return to_nanos(number.trim_end(), unit);
        }
    }
    to_nanos(text, SECOND).filter(|&nanos| nanos == 0)
}

/// Converts a decimal number of `unit` to nanoseconds. It uses integers only, so that a time which was written out
/// reads back as the same cycle.
fn to_nanos(number: &str, unit: TimeUnit) -> Option<u128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{whole}{fraction}");
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let numerator: u128 = digits.parse().ok()?;
    let denominator = 10_u128.checked_pow(fraction.len() as u32)?;
    Some(numerator.checked_mul(unit.nanos)? / denominator)
}

/// Writes a duration so that it reads back exactly, in the largest unit up to seconds that keeps it whole.
pub(crate) fn written(duration: Duration) -> String {
    let nanos = duration.as_nanos();
    let largest_first = [SECOND, MILLISECOND, MICROSECOND];
    let unit = largest_first.into_iter().find(|unit| nanos.is_multiple_of(unit.nanos)).unwrap_or(NANOSECOND);
    format!("{}{}", nanos / unit.nanos, unit.suffix)
}

/// Writes a time for a message, such as `1.250 s`.
pub(crate) fn seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_exactly() {
        let nanos = |text: &str| parse_duration(text).unwrap().as_nanos();
        assert_eq!(nanos("1.5s"), 1_500_000_000);
        assert_eq!(nanos("100.ms"), 100_000_000);
        assert_eq!(nanos("1 us"), 1000);
        assert_eq!(nanos("7NS"), 7);
        assert_eq!(nanos("0"), 0);
        assert_eq!(nanos("0.0"), 0);
        assert_eq!(nanos(".5s"), 500_000_000);
        assert_eq!(nanos("2min"), 120_000_000_000);
        assert_eq!(nanos("1h"), 3_600_000_000_000);
        assert_eq!(nanos("1.000000001s"), 1_000_000_001);
    }

    #[test]
    fn anything_else_is_refused() {
        let too_long = "99999999999999999999999999999999999999999h";
        for text in ["", "5", "s", "-1s", "+1s", "1e3s", "1.2.3s", "1 day", too_long] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
