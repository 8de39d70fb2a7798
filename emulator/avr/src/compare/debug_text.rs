//! Narrows the `Debug` text of two values down to the fields that differ.

/// Words a difference, as in `counter.count 3 and 4, deadline 10 and 20`.
pub(super) fn describe(ours: &str, theirs: &str) -> String {
    let mut phrases = Vec::new();
    collect_phrases("", ours, theirs, &mut phrases);
    phrases.join(", ")
}

fn collect_phrases(path: &str, ours: &str, theirs: &str, phrases: &mut Vec<String>) {
    if let Some(ours) = Compound::parse(ours)
        && let Some(theirs) = Compound::parse(theirs)
        && ours.head == theirs.head
        && ours.members.len() == theirs.members.len()
        && ours.members != theirs.members
    {
        for (index, (our_member, their_member)) in ours.members.iter().zip(&theirs.members).enumerate() {
            if our_member != their_member {
                let member_path = ours.path_of(index, path);
                collect_phrases(&member_path, our_member.value, their_member.value, phrases);
            }
        }
    } else if path.is_empty() {
        phrases.push(format!("{ours} and {theirs}"));
    } else {
        phrases.push(format!("{path} {ours} and {theirs}"));
    }
}

/// The text of a struct, a tuple or a list.
struct Compound<'a> {
    /// The text up to and including the opening bracket.
    head: &'a str,
    members: Vec<Member<'a>>,
}

#[derive(PartialEq)]
struct Member<'a> {
    /// Only a struct's members have names.
    name: Option<&'a str>,
    value: &'a str,
}

impl<'a> Compound<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let bracket = text.find(['{', '(', '['])?;
        let (head, rest) = text.split_at(bracket + 1);
        let inside = rest.strip_suffix(['}', ')', ']'])?;
        let mut members = Vec::new();
        for member in split_at_outer_commas(inside) {
            members.push(match member.split_once(": ") {
                Some((name, value)) if head.ends_with('{') => Member { name: Some(name), value },
                _ => Member { name: None, value: member },
            });
        }
        Some(Self { head, members })
    }

    /// The path of a member, if the compound's own path is `parent`.
    fn path_of(&self, index: usize, parent: &str) -> String {
        match self.members[index].name {
            Some(name) if parent.is_empty() => name.to_owned(),
            Some(name) => format!("{parent}.{name}"),
            None if self.head == "Some(" => parent.to_owned(),
            None => format!("{parent}[{index}]"),
        }
    }
}

/// Splits a list at the commas that are in no bracket.
fn split_at_outer_commas(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (position, character) in text.char_indices() {
        match character {
            '{' | '(' | '[' => depth += 1,
            '}' | ')' | ']' => depth -= 1,
            ',' if depth == 0 => {
                pieces.push(text[start..position].trim());
                start = position + 1;
            }
            _ => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

#[cfg(test)]
mod tests {
    use super::describe;

    #[test]
    fn only_the_fields_that_differ_are_named() {
        let ours = "Timer { counter: Counter { count: 3, outputs: [true, false] }, temp: 0, shift: None }";
        let theirs = "Timer { counter: Counter { count: 4, outputs: [true, true] }, temp: 0, shift: Some(3) }";
        assert_eq!(
            describe(ours, theirs),
            "counter.count 3 and 4, counter.outputs[1] false and true, shift None and Some(3)"
        );
    }

    #[test]
    fn values_of_different_shapes_are_shown_whole() {
        assert_eq!(describe("Running", "Halted { until: 5 }"), "Running and Halted { until: 5 }");
        assert_eq!(describe("[1]", "[1, 2]"), "[1] and [1, 2]");
    }
}
