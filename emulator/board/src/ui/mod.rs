//! The window's logic: what each key and the mouse do, and what is drawn.
//!
//! It knows no window system. For each frame a front end calls [`Ui::draw`], shows [`Ui::pixels`], and passes on what
//! the user did to [`Ui::handle`].

mod canvas;
mod event;
mod mouse;
mod presses;
mod terminal;

use std::time::Duration;

use self::canvas::{Canvas, Overlay, Scene};
pub use self::event::{Event, Key, Leader, Request};
use self::mouse::Mouse;
use self::presses::Presses;
use self::terminal::SerialTerminal;
use crate::diagnostic::{Diagnostic, Result};
use crate::simulation::Simulation;
use crate::tools::History;

/// How far one press of the rewind key goes. Held down, the key repeats.
const REWIND_STEP: Duration = Duration::from_secs(1);
/// How much one notch of the wheel magnifies.
const ZOOM_STEP: f32 = 1.2;
const SHOWN_WARNINGS: usize = 8;

const HELP: &str = "\
F1   help and warnings      F7   one frame
F2   snapshot (recording)   F8   rewind a second
F3   play view              F9   slower
F4   serial monitor         F10  faster
F5   reset                  F12  mute
F6   pause                  Tab  type to the serial port

Drag a knob, a stick or a slider to move it. Ctrl-click keeps a button down.
The wheel zooms, dragging elsewhere pans, and Home fits.
Point at a pin or a wire to see its level. Escape closes.";

/// The contents of the window for one simulation: the board, the serial monitor, the status line and the help.
pub struct Ui {
    canvas: Canvas,
    mouse: Mouse,
    presses: Presses,
    terminal: SerialTerminal,
    history: History,
    leader: Leader,
    seed: u64,
    speed: String,
    is_rebuilding: bool,
    is_paused: bool,
    is_muted: bool,
    shows_help: bool,
    warnings: Vec<Diagnostic>,
    /// The message of a failed reload, or of a crash.
    error: Option<String>,
    has_crashed: bool,
}

impl Ui {
    /// The window of a simulation that was started with `seed`. Rewinding can go back to its present state.
    pub fn new(simulation: &mut Simulation, seed: u64) -> Self {
        let mut history = History::default();
        history.note(simulation);
        Self {
            canvas: Canvas::new(simulation),
            mouse: Mouse::default(),
            presses: Presses::new(simulation.buttons()),
            terminal: SerialTerminal::default(),
            history,
            leader: Leader::User,
            seed,
            speed: "1×".to_owned(),
            is_rebuilding: false,
            is_paused: false,
            is_muted: false,
            shows_help: false,
            warnings: Vec::new(),
            error: None,
            has_crashed: false,
        }
    }

    /// The width and the height at which the window should open.
    pub fn opening_size(&self, simulation: &Simulation) -> (u32, u32) {
        self.canvas.opening_size(simulation)
    }

    /// Says who decides what is done to the board. At first that is the user.
    pub fn set_leader(&mut self, leader: Leader) {
        self.leader = leader;
    }

    /// Sets the status line's words for the speed, such as `1/4×`.
    pub fn set_speed(&mut self, speed: String) {
        self.speed = speed;
    }

    /// Has the status line say, or stop saying, that new firmware is being built.
    pub fn set_rebuilding(&mut self, is_rebuilding: bool) {
        self.is_rebuilding = is_rebuilding;
    }

    /// Whether no time is to pass: the user has paused, or the firmware has crashed.
    pub fn is_paused(&self) -> bool {
        self.is_paused || self.has_crashed
    }

    /// Whether the user has turned the sound off.
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    /// Adds serial output to the serial monitor.
    pub fn print(&mut self, bytes: &[u8]) {
        self.terminal.print(bytes);
    }

    /// Counts a warning in the status line, and lists it under the help. After a rewind it may come again.
    pub fn warn(&mut self, warning: &Diagnostic) {
        if !self.warnings.contains(warning) {
            self.warnings.push(warning.clone());
        }
    }

    /// Shows an error over the board, which runs on.
    pub fn show_error(&mut self, error: &Diagnostic) {
        self.error = Some(error.to_string());
    }

    /// Shows a crash, and pauses until a reset, a rewind or new firmware.
    pub fn show_crash(&mut self, crash: &Diagnostic) {
        self.error = Some(format!("{crash}\n\nF5 resets and F8 rewinds."));
        self.has_crashed = true;
    }

    /// Goes on with a new simulation, which may have another diagram. Call it before any other method is given that one.
    pub fn switch_to(&mut self, simulation: &Simulation) {
        self.presses = Presses::new(simulation.buttons());
        self.history = History::default();
        self.error = None;
        self.has_crashed = false;
        self.warnings.clear();
        self.canvas.forget_picture();
        self.mouse.forget_drag();
    }

    /// Draws a frame of this size, and tells whether the [`pixels`](Self::pixels) have changed.
    pub fn draw(&mut self, simulation: &Simulation, width: u32, height: u32) -> Result<bool> {
        let help = self.shows_help.then(|| self.help_text());
        let overlay = match (&help, &self.error) {
            (Some(help), _) => Some(Overlay::Help(help)),
            (None, Some(error)) => Some(Overlay::Error(error)),
            (None, None) => None,
        };
        let scene =
            Scene { status: &self.status(simulation), terminal: &self.terminal, overlay, mouse: self.mouse.position() };
        self.canvas.draw(simulation, &scene, width, height)
    }

    /// The last frame, as `0xrrggbb` for each pixel, in rows from the top left.
    pub fn pixels(&self) -> &[u32] {
        self.canvas.pixels()
    }

    /// Does what the user has asked for since the last frame, and gives what is left for the front end to do.
    ///
    /// Call it for every frame, even with no events: a quick tap is stretched over several frames.
    pub fn handle(&mut self, events: &[Event], simulation: &mut Simulation) -> Result<Vec<Request>> {
        if self.user_leads() && !self.has_crashed {
            self.history.note(simulation);
        }
        let mut requests = Vec::new();
        for event in events {
            if let Some(request) = self.handle_event(event, simulation) {
                requests.push(request);
            }
        }
        if self.user_leads() {
            let drag = self.mouse.move_dragged_part(self.canvas.picture(), simulation)?;
            self.presses.apply(simulation, drag)?;
        }
        Ok(requests)
    }

    fn user_leads(&self) -> bool {
        self.leader == Leader::User
    }

    fn handle_event(&mut self, event: &Event, simulation: &mut Simulation) -> Option<Request> {
        match event {
            Event::KeyDown(key) => return self.key_down(key, simulation),
            Event::KeyUp(key) => self.presses.key_up(key),
            Event::Character(character) => self.terminal.type_in(*character),
            Event::MouseMoved(position) => self.mouse.move_to(*position, self.canvas.picture_mut()),
            Event::MouseDown { with_control } => {
                if let Some(button) = self.mouse.go_down(self.canvas.picture()) {
                    self.presses.mouse_down(button, *with_control);
                }
            }
            Event::MouseUp => {
                self.mouse.come_up();
                self.presses.mouse_up();
            }
            Event::Wheel(notches) => self.mouse.zoom(ZOOM_STEP.powf(*notches), self.canvas.picture_mut()),
            // A key that is let go in another window would otherwise stay down for ever.
            Event::FocusLost => self.presses.release_all(),
        }
        None
    }

    /// A key is first the serial monitor's while the user types there, and otherwise first a button's.
    fn key_down(&mut self, key: &Key, simulation: &mut Simulation) -> Option<Request> {
        if !self.terminal.is_typing() {
            let is_a_buttons_key = self.presses.key_down(key);
            return if is_a_buttons_key { None } else { self.command(key, simulation) };
        }
        match key.name() {
            "backspace" => self.terminal.erase(),
            "enter" => {
                let line = self.terminal.take_line();
                if self.user_leads() {
                    simulation.write_serial(line.as_bytes());
                }
            }
            _ => return self.command(key, simulation),
        }
        None
    }

    fn command(&mut self, key: &Key, simulation: &mut Simulation) -> Option<Request> {
        match key.name() {
            "escape" if self.shows_help => self.shows_help = false,
            "escape" if self.terminal.is_typing() => self.terminal.toggle_typing(),
            "escape" => return Some(Request::Close),
            "tab" => self.terminal.toggle_typing(),
            "home" => self.canvas.forget_picture(),
            "f1" => self.shows_help = !self.shows_help,
            "f2" => return simulation.record_snapshot().map(Request::AnnounceSnapshot),
            "f3" => self.canvas.toggle_play_view(),
            "f4" => self.terminal.toggle_hidden(),
            "f5" if self.user_leads() => {
                simulation.reset();
                self.recover_from_crash();
                return Some(Request::Jump);
            }
            "f6" | "pause" => self.is_paused = !self.is_paused,
            "f7" if !self.has_crashed => {
                self.is_paused = true;
                return Some(Request::OneFrame);
            }
            "f8" if self.user_leads() => {
                self.history.rewind(simulation, REWIND_STEP);
                self.recover_from_crash();
                return Some(Request::Jump);
            }
            "f9" => return Some(Request::Slower),
            "f10" => return Some(Request::Faster),
            "f12" => self.is_muted = !self.is_muted,
            _ => {}
        }
        None
    }

    /// Takes a crash's message away. That of a failed reload stays, since it still holds.
    fn recover_from_crash(&mut self) {
        if self.has_crashed {
            self.has_crashed = false;
            self.error = None;
        }
    }

    fn status(&self, simulation: &Simulation) -> String {
        // Tenths are enough to read while it runs, and spare most frames a redraw.
        let decimals = if self.is_paused() { 3 } else { 1 };
        let mut items = vec![format!("{:.decimals$} s", simulation.elapsed().as_secs_f64())];
        items.push(if self.is_paused { "paused".to_owned() } else { self.speed.clone() });
        items.push(format!("seed {}", self.seed));
        if simulation.is_recording() {
            items.push("● recording".to_owned());
        }
        match self.leader {
            Leader::User => {}
            Leader::Scenario => items.push("playing a scenario".to_owned()),
            Leader::Debugger => items.push("stopped for the debugger".to_owned()),
        }
        if self.is_rebuilding {
            items.push("rebuilding…".to_owned());
        }
        if self.is_muted {
            items.push("muted".to_owned());
        }
        match self.warnings.len() {
            0 => {}
            1 => items.push("1 warning".to_owned()),
            count => items.push(format!("{count} warnings")),
        }
        items.push("F1 help".to_owned());
        items.join("   ")
    }

    fn help_text(&self) -> String {
        let mut text = HELP.to_owned();
        for warning in self.warnings.iter().take(SHOWN_WARNINGS) {
            text += &format!("\n\nwarning: {}", warning.cause());
        }
        text
    }
}
