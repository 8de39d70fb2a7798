//! Keys by the names that browsers give them, which is how Wokwi diagrams name them.

use minifb::Key;

/// The names that a key answers to, in lower case: what it types on a US keyboard, with and without shift.
///
/// A keypad may have both, such as `8` and `*` or `=` and `+`, so the one that it types now comes first.
pub fn names(key: Key, shifted: bool) -> Vec<String> {
    let symbols: &[&str] = match key {
        Key::Left => &["arrowleft"],
        Key::Right => &["arrowright"],
        Key::Up => &["arrowup"],
        Key::Down => &["arrowdown"],
        Key::Apostrophe => &["'", "\""],
        Key::Backquote => &["`", "~"],
        Key::Backslash => &["\\", "|"],
        Key::Comma => &[",", "<"],
        Key::Equal => &["=", "+"],
        Key::LeftBracket => &["[", "{"],
        Key::RightBracket => &["]", "}"],
        Key::Minus => &["-", "_"],
        Key::Period => &[".", ">"],
        Key::Semicolon => &[";", ":"],
        Key::Slash => &["/", "?"],
        Key::NumPadDot => &["."],
        Key::NumPadSlash => &["/"],
        Key::NumPadAsterisk => &["*"],
        Key::NumPadMinus => &["-"],
        Key::NumPadPlus => &["+"],
        Key::LeftShift | Key::RightShift => &["shift"],
        Key::LeftCtrl | Key::RightCtrl => &["control"],
        Key::LeftAlt | Key::RightAlt => &["alt"],
        Key::Key1 if shifted => &["!"],
        Key::Key2 if shifted => &["@"],
        Key::Key3 if shifted => &["#"],
        Key::Key4 if shifted => &["$"],
        Key::Key5 if shifted => &["%"],
        Key::Key6 if shifted => &["^"],
        Key::Key7 if shifted => &["&"],
        Key::Key8 if shifted => &["*"],
        Key::Key9 if shifted => &["("],
        Key::Key0 if shifted => &[")"],
        _ => &[],
    };
    // The rest are called as minifb calls them, once `Key1` and `NumPad1` are `1`.
    let own = format!("{key:?}").to_lowercase();
    let own = own.trim_start_matches("key").trim_start_matches("numpad");
    let mut symbols = symbols.to_vec();
    if shifted {
        symbols.reverse();
    }
    symbols.into_iter().chain([own]).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_answer_to_their_browser_names() {
        let keys = [
            Key::A,
            Key::Key7,
            Key::NumPad7,
            Key::Up,
            Key::Space,
            Key::NumPadEnter,
            Key::PageDown,
            Key::F2,
            Key::Equal,
        ];
        let browser = ["a", "7", "7", "arrowup", "space", "enter", "pagedown", "f2", "+"];
        for (key, name) in keys.into_iter().zip(browser) {
            assert!(names(key, false).iter().any(|own| own == name), "{key:?}");
        }
    }

    #[test]
    fn what_a_key_types_comes_first() {
        let typed = [(Key::Equal, false), (Key::Equal, true), (Key::Key8, false), (Key::Key8, true)];
        assert_eq!(typed.map(|(key, shifted)| names(key, shifted).remove(0)), ["=", "+", "8", "*"]);
    }
}
