//! Describes the difference between two values that are known to differ, by reading their pretty `Debug` text.

use std::collections::BTreeMap;
use std::fmt::Debug;

/// The most fields that one description names.
const MAX_FIELDS: usize = 6;

/// One line of pretty `Debug` text.
struct Field {
    /// The field's path within the whole value, such as `chip.ram[3]`.
    path: String,
    /// The field's value, or only its type or variant if later lines hold its contents.
    value: String,
}

/// A struct, tuple or list whose contents are being read.
struct Container {
    path: String,
    items_read: usize,
}

/// Names the fields in which two unequal values differ, each with both values, as in `chip.ram[3]: 0 vs 7`.
pub(super) fn describe(ours: &dyn Debug, theirs: &dyn Debug) -> String {
    let their_values: BTreeMap<String, String> =
        fields(theirs).into_iter().map(|field| (field.path, field.value)).collect();
    let mut changes = Vec::new();
    for Field { path, value } in fields(ours) {
        // A field that only one side has lies within a variant or a list, which is named in its place.
        if let Some(their_value) = their_values.get(&path)
            && *their_value != value
        {
            let subject = if path.is_empty() { "its type" } else { path.trim_start_matches('.') };
            changes.push(format!("{subject}: {value} vs {their_value}"));
        }
    }
    if changes.is_empty() {
        return "differs in state that does not print, such as a random generator".to_owned();
    }
    if changes.len() > MAX_FIELDS {
        let unlisted = changes.len() - MAX_FIELDS;
        changes.truncate(MAX_FIELDS);
        changes.push(format!("and {unlisted} more"));
    }
    changes.join("; ")
}

/// Every field of a value, at any depth. Each list also has a field `len()`.
fn fields(value: &dyn Debug) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut open: Vec<Container> = Vec::new();
    for line in format!("{value:#?}").lines() {
        let line = line.trim().trim_end_matches(',');
        if matches!(line, "}" | ")" | "]") {
            let closed = open.pop();
            if let Some(container) = closed
                && line == "]"
            {
                let path = format!("{}.len()", container.path);
                fields.push(Field { path, value: container.items_read.to_string() });
            }
            continue;
        }

        let mut path = String::new();
        let mut value = line;
        if let Some(parent) = open.last_mut() {
            match line.split_once(": ") {
                Some((name, rest)) if is_identifier(name) => {
                    path = format!("{}.{name}", parent.path);
                    value = rest;
                }
                _ => path = format!("{}[{}]", parent.path, parent.items_read),
            }
            parent.items_read += 1;
        }

        let value = match value.strip_suffix(['{', '(', '[']) {
            Some(name) => {
                open.push(Container { path: path.clone(), items_read: 0 });
                format!("{}(…)", name.trim_end())
            }
            None => value.to_owned(),
        };
        fields.push(Field { path, value });
    }
    fields
}

fn is_identifier(text: &str) -> bool {
    text.chars().all(|character| character.is_alphanumeric() || character == '_')
}

#[cfg(test)]
mod tests {
    use super::describe;

    #[test]
    fn nested_values_are_named_by_their_paths() {
        let ours = (vec![1, 2], Some(3), 4..5);
        let theirs = (vec![1, 7, 9], None::<u8>, 4..5);
        assert_eq!(describe(&ours, &theirs), "[0][1]: 2 vs 7; [0].len(): 2 vs 3; [1]: Some(…) vs None");
    }

    #[test]
    fn a_long_list_of_fields_is_cut_short() {
        assert!(describe(&[0; 10], &[1; 10]).ends_with("[5]: 0 vs 1; and 4 more"));
    }
}
