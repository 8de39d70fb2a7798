//! Shows where a text view differs from the expected one.

/// Wider texts are shown one above the other.
const MAX_SIDE_BY_SIDE: usize = 40;

/// The same line of both texts.
struct LinePair<'a> {
    expected: &'a str,
    actual: &'a str,
}

impl LinePair<'_> {
    /// A line with a `^` for each character that differs.
    fn marks(&self) -> String {
        let expected: Vec<char> = self.expected.chars().collect();
        let actual: Vec<char> = self.actual.chars().collect();
        let mark = |index: usize| if expected.get(index) == actual.get(index) { ' ' } else { '^' };
        (0..expected.len().max(actual.len())).map(mark).collect()
    }
}

/// Shows two texts, and a `^` for each character in which they differ.
pub(super) fn side_by_side(expected: &str, actual: &str) -> String {
    let all_lines = expected.lines().chain(actual.lines());
    let width = all_lines.map(|line| line.chars().count()).fold("expected".len(), usize::max);
    let pairs = line_pairs(expected, actual);
    let lines = if width <= MAX_SIDE_BY_SIDE { in_columns(&pairs, width) } else { interleaved(&pairs) };
    let indented: Vec<String> = lines.iter().map(|line| format!("    {}", line.trim_end())).collect();
    indented.join("\n")
}

/// Pairs the lines up. The shorter text is filled with empty lines.
fn line_pairs<'a>(expected: &'a str, actual: &'a str) -> Vec<LinePair<'a>> {
    let mut expected: Vec<&str> = expected.lines().collect();
    let mut actual: Vec<&str> = actual.lines().collect();
    let count = expected.len().max(actual.len());
    expected.resize(count, "");
    actual.resize(count, "");
    expected.into_iter().zip(actual).map(|(expected, actual)| LinePair { expected, actual }).collect()
}

fn in_columns(pairs: &[LinePair], width: usize) -> Vec<String> {
    let row = |expected: &str, actual: &str, marks: &str| format!("{expected:width$} | {actual:width$} | {marks}");
    let mut lines = vec![row("expected", "actual", "differences")];
    for pair in pairs {
        lines.push(row(pair.expected, pair.actual, &pair.marks()));
    }
    lines
}

fn interleaved(pairs: &[LinePair]) -> Vec<String> {
    let mut lines = Vec::new();
    for pair in pairs {
        if pair.expected == pair.actual {
            lines.push(format!("         {}", pair.actual));
        } else {
            lines.push(format!("expected {}", pair.expected));
            lines.push(format!("  actual {}", pair.actual));
            lines.push(format!("         {}", pair.marks()));
        }
    }
    lines
}
