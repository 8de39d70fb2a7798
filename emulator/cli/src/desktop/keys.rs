//! Keys by the names that browsers give them, which is how Wokwi diagrams name them.

use minifb::Key;

/// The names by which a diagram can mean a key, in lower case. They include what it types on a US keyboard.
///
/// A keypad may have both of a key's symbols, such as `8` and `*` or `=` and `+`, so the one that it types comes first.
pub fn names(key: Key, shifted: bool) -> Vec<String> {
    let mut names: Vec<String> = browser_names(key, shifted).iter().map(ToString::to_string).collect();
    if shifted {
        names.reverse();
    }
    names.push(minifb_name(key));
    names
}

/// minifb's own name for a key in lower case, with `Key1` and `NumPad1` as `1`. For most keys it is the browser's too.
fn minifb_name(key: Key) -> String {
    let name = format!("{key:?}").to_lowercase();
    name.trim_start_matches("key").trim_start_matches("numpad").to_owned()
}

/// The browser's names for a key, where they differ from minifb's. Of two, the second is the one with shift.
fn browser_names(key: Key, shifted: bool) -> &'static [&'static str] {
    match key {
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
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_their_browser_names() {
        let cases = [
            (Key::A, "a"),
            (Key::Key7, "7"),
            (Key::NumPad7, "7"),
            (Key::Up, "arrowup"),
            (Key::Space, "space"),
            (Key::NumPadEnter, "enter"),
            (Key::PageDown, "pagedown"),
            (Key::F2, "f2"),
            (Key::Equal, "+"),
        ];
        for (key, expected) in cases {
            assert!(names(key, false).iter().any(|name| name == expected), "{key:?}");
        }
    }

    #[test]
    fn what_a_key_types_comes_first() {
        assert_eq!(names(Key::Equal, false)[0], "=");
        assert_eq!(names(Key::Equal, true)[0], "+");
        assert_eq!(names(Key::Key8, false)[0], "8");
        assert_eq!(names(Key::Key8, true)[0], "*");
    }
}
