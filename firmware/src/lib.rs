//! The bundled games, embedded so that an installed binary can play them anywhere.

/// A bundled game: the files of its Wokwi project, with the firmware already built.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// The game's name, which is that of its folder, and which `breadbox demo` takes.
    pub name: &'static str,
    /// One line that says what the game is, and what hardware it runs on.
    pub about: &'static str,
    /// The game's firmware, as Intel HEX.
    pub hex: &'static str,
    /// The text of the game's `diagram.json`.
    pub diagram: &'static str,
    /// The text of the game's `demo.yaml`: a short scenario that plays it.
    pub demo: &'static str,
}

/// A [`Game`] with the files of the folder `$name`.
macro_rules! game {
    ($name:literal, $about:literal) => {
        Game {
            name: $name,
            about: $about,
            hex: include_str!(concat!("../", $name, "/", $name, ".hex")),
            diagram: include_str!(concat!("../", $name, "/diagram.json")),
            demo: include_str!(concat!("../", $name, "/demo.yaml")),
        }
    };
}

/// All the bundled games.
pub static GAMES: &[Game] = &[
    game!("tetris", "falling blocks with music, on a Nano and two MAX7219 modules"),
    game!("mastermind", "guess the colours, on an Uno and WS2812 strips"),
    game!("matchstick", "move one match to mend an equation, on a Yún and four MAX7219 modules"),
    game!("matchstick-console", "the same puzzle over the serial port, on a bare Uno"),
    game!("nim", "the game of matches, on an Uno and four MAX7219 modules"),
    game!("breakout", "a ball and blocks, on a Mega and a matrix of bare LEDs"),
];
