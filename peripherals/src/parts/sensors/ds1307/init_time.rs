//! Parses the DS1307's attribute `initTime`, which is `now`, `0` or an ISO 8601 date.

use std::ops::RangeInclusive;

use super::calendar::{Calendar, days_in};

/// The time that `now` stands for. The host's clock would make every run different.
const NOW: &str = "2026-01-01T12:00:00";
/// The time that `0` stands for.
const ZERO: &str = "2000-01-01T00:00:00";
const BAD_FORMAT: &str = "must be `now`, `0` or a date such as `2024-02-29T13:45:00`";

/// A time of day as it is written, before its fields are checked.
struct TimeOfDay {
    hour: u32,
    minute: u32,
    second: u32,
}

/// Parses `text` into the clock's registers. An error is worded to follow "`initTime` is …, but".
pub(super) fn parse(text: &str) -> Result<Calendar, String> {
    let text = text.trim().to_ascii_uppercase();
    let text = match text.as_str() {
        "NOW" => NOW,
        "0" => ZERO,
        other => other,
    };
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, "00:00"));
    let date = parse_fields(date, '-', 4).ok_or(BAD_FORMAT)?;
    let [year, month, day] = date[..] else { return Err(BAD_FORMAT.into()) };
    let time = parse_time(time).ok_or(BAD_FORMAT)?;

    let month = check_range("month", month, 1..=12)?;
    let day = check_range("day of that month", day, 1..=days_in(month, is_leap_year(year)))?;
    let hour = check_range("hour", time.hour, 0..=23)?;
    let minute = check_range("minute", time.minute, 0..=59)?;
    let second = check_range("second", time.second, 0..=59)?;
    Ok(Calendar::new([second, minute, hour, weekday(year, month, day), day, month, (year % 100) as u8]))
}

fn is_leap_year(year: u32) -> bool {
    year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))
}

/// The day of the week of a date. Sunday is 1, as in the datasheet's example.
fn weekday(year: u32, month: u8, day: u8) -> u8 {
    let earlier_leap_years = year.div_ceil(4) - year.div_ceil(100) + year.div_ceil(400);
    let mut days_since_year_0 = 365 * year + earlier_leap_years + u32::from(day - 1);
    for earlier_month in 1..month {
        days_since_year_0 += u32::from(days_in(earlier_month, is_leap_year(year)));
    }
    // The year 0 began on a Saturday, which is six days after a Sunday.
    ((days_since_year_0 + 6) % 7 + 1) as u8
}

/// Parses `HH:MM` or `HH:MM:SS`. A fraction of a second and a time zone are checked, and then ignored.
fn parse_time(text: &str) -> Option<TimeOfDay> {
    let time = strip_time_zone(text)?;
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    if !is_digits(fraction) {
        return None;
    }
    match parse_fields(time, ':', 2)?[..] {
        [hour, minute] => Some(TimeOfDay { hour, minute, second: 0 }),
        [hour, minute, second] => Some(TimeOfDay { hour, minute, second }),
        _ => None,
    }
}

/// Removes a time zone such as `Z`, `+02:00` or `-0530`. Returns `None` if the zone is malformed.
fn strip_time_zone(text: &str) -> Option<&str> {
    let Some((time, zone)) = text.split_once(['+', '-']) else {
        return Some(text.strip_suffix('Z').unwrap_or(text));
    };
    let is_valid = parse_fields(zone, ':', 2).is_some() || parse_fields(zone, ':', 4).is_some();
    if is_valid { Some(time) } else { None }
}

/// Parses numbers with `separator` between them. The first must have `first_width` digits, and the others two.
fn parse_fields(text: &str, separator: char, first_width: usize) -> Option<Vec<u32>> {
    let mut numbers = Vec::new();
    for field in text.split(separator) {
        let width = if numbers.is_empty() { first_width } else { 2 };
        if field.len() != width || !is_digits(field) {
            return None;
        }
        numbers.push(field.parse().ok()?);
    }
    Some(numbers)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns `value` if it is within `range`, and otherwise an error that names the field.
fn check_range(field: &str, value: u32, range: RangeInclusive<u8>) -> Result<u8, String> {
    match u8::try_from(value) {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => Err(format!("the {field} must be from {} to {}", range.start(), range.end())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_taken_as_written_with_their_weekday() {
        let tuesday = Calendar::new([56, 41, 11, 3, 19, 11, 19]);
        for ending in ["", "Z", "z", ".250Z", "+02:00", "-0530"] {
            assert_eq!(parse(&format!("2019-11-19T11:41:56{ending}")), Ok(tuesday), "{ending}");
        }
        assert_eq!(parse("0"), Ok(Calendar::new([0, 0, 0, 7, 1, 1, 0])));
        assert_eq!(parse(" Now "), Ok(Calendar::new([0, 0, 12, 5, 1, 1, 26])));
        assert_eq!(parse("2000-02-29"), Ok(Calendar::new([0, 0, 0, 3, 29, 2, 0])));
        assert_eq!(parse("1999-12-31 23:59"), Ok(Calendar::new([0, 59, 23, 6, 31, 12, 99])));
    }

    #[test]
    fn an_error_gives_its_cause() {
        for text in ["today", "19-11-2019", "2019-11", "2019-11-19T", "2019-11-19T11:41:56+", "2019-11-19T11:41:5é"] {
            assert_eq!(parse(text), Err(BAD_FORMAT.into()), "{text}");
        }
        assert_eq!(parse("2100-02-29").unwrap_err(), "the day of that month must be from 1 to 28");
        assert_eq!(parse("2024-13-01").unwrap_err(), "the month must be from 1 to 12");
        assert_eq!(parse("2024-12-01T24:00").unwrap_err(), "the hour must be from 0 to 23");
    }
}
