//! Suggestions for misspelled names.

/// Only this many characters of a name are compared, since the time grows with the square of the length.
const COMPARED_CHARACTERS: usize = 64;
/// Advice lists at most this many valid names.
const LISTED_NAMES: usize = 40;

/// How many characters must be added, removed, changed or swapped to turn one name into the other, ignoring case.
pub(crate) fn edit_distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&comparable(a), &comparable(b))
}

/// The start of a name, in lower case.
fn comparable(name: &str) -> String {
    name.chars().take(COMPARED_CHARACTERS).flat_map(char::to_lowercase).collect()
}

/// Advice for a name that is not among `valid`: the nearest valid name, or else a list of them. `what` says what
/// the names stand for, in the plural.
pub(crate) fn suggest<'a>(wrong: &str, what: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    let Some(nearest) = valid.iter().min_by_key(|name| edit_distance(wrong, name)) else {
        return format!("there are no {what}");
    };
    let distance = edit_distance(wrong, nearest);
    let length = wrong.chars().take(COMPARED_CHARACTERS).count();
    if distance <= length.div_ceil(3) && distance < length {
        format!("did you mean `{nearest}`?")
    } else if valid.len() > LISTED_NAMES {
        format!("the {what} are {} and more", valid[..LISTED_NAMES].join(", "))
    } else {
        format!("the {what} are {}", valid.join(", "))
    }
}
