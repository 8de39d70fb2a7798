//! The window as a device: it puts pixels on the screen, and reports what the keys and the mouse do.

use std::sync::mpsc::{self, Receiver, Sender};

use breadbox::ui::{self, Event};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

use super::keys;

/// The most pixels that are drawn across or down.
const MAX_SIDE: u32 = 8192;
/// minifb does not say when a window has been uncovered, so even a still picture is sent again this often.
const RESEND_FRAMES: u32 = 15;

/// A window on the user's screen.
pub struct DesktopWindow {
    window: Window,
    keyboard: Receiver<Keystroke>,
    frames_unsent: u32,
    is_shifted: bool,
    mouse: Option<(f32, f32)>,
    is_mouse_down: bool,
    has_focus: bool,
}

enum Keystroke {
    Key { key: Key, is_down: bool },
    Character(char),
}

/// Keys arrive through a callback, because polling would miss a tap between two frames.
struct KeyCallback(Sender<Keystroke>);

// The receiver is gone only while the window is being dropped.
impl InputCallback for KeyCallback {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            let _ = self.0.send(Keystroke::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        let _ = self.0.send(Keystroke::Key { key, is_down });
    }
}

impl DesktopWindow {
    /// Opens the window of the project `name`. The error says what is missing.
    pub fn open(name: &str, width: u32, height: u32) -> Result<Self, &'static str> {
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let opened = Window::new(&format!("Breadbox: {name}"), width as usize, height as usize, options);
        let mut window = opened.map_err(|error| match error {
            minifb::Error::WindowCreate(cause) if cause.contains("load") => {
                "there is no display (the libraries libX11 and libXcursor are needed)"
            }
            _ => "there is no display",
        })?;
        let (sender, keyboard) = mpsc::channel();
        window.set_input_callback(Box::new(KeyCallback(sender)));
        // `Pace` does the waiting.
        window.set_target_fps(0);
        Ok(Self {
            window,
            keyboard,
            frames_unsent: 0,
            is_shifted: false,
            mouse: None,
            is_mouse_down: false,
            has_focus: false,
        })
    }

    /// The width and the height to draw at.
    pub fn size(&self) -> (u32, u32) {
        let (width, height) = self.window.get_size();
        ((width as u32).clamp(1, MAX_SIDE), (height as u32).clamp(1, MAX_SIDE))
    }

    /// Shows a frame, and tells whether the window is still open.
    pub fn show(&mut self, pixels: &[u32], width: u32, height: u32, has_changed: bool) -> bool {
        if !has_changed && self.frames_unsent < RESEND_FRAMES {
            self.frames_unsent += 1;
            self.window.update();
            return self.window.is_open();
        }
        self.frames_unsent = 0;
        let sent = self.window.update_with_buffer(pixels, width as usize, height as usize);
        sent.is_ok() && self.window.is_open()
    }

    /// What the user has done since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        while let Ok(keystroke) = self.keyboard.try_recv() {
            events.push(match keystroke {
                Keystroke::Key { key, is_down } => self.key_event(key, is_down),
                Keystroke::Character(character) => Event::Character(character),
            });
        }
        self.poll_mouse(&mut events);
        let had_focus = self.has_focus;
        self.has_focus = self.window.is_active();
        if had_focus && !self.has_focus {
            self.is_shifted = false;
            events.push(Event::FocusLost);
        }
        events
    }

    fn key_event(&mut self, key: Key, is_down: bool) -> Event {
        if matches!(key, Key::LeftShift | Key::RightShift) {
            self.is_shifted = is_down;
        }
        let key = ui::Key { code: key as u32, names: keys::names(key, self.is_shifted) };
        if is_down { Event::KeyDown(key) } else { Event::KeyUp(key) }
    }

    /// A release comes before the move and a press after it, so that neither drags the board.
    fn poll_mouse(&mut self, events: &mut Vec<Event>) {
        let was_down = self.is_mouse_down;
        self.is_mouse_down = self.window.get_mouse_down(MouseButton::Left);
        if was_down && !self.is_mouse_down {
            events.push(Event::MouseUp);
        }
        let position = self.window.get_mouse_pos(MouseMode::Discard);
        if position != self.mouse {
            self.mouse = position;
            events.push(Event::MouseMoved(position));
        }
        if !was_down && self.is_mouse_down {
            let with_control = self.window.is_key_down(Key::LeftCtrl) || self.window.is_key_down(Key::RightCtrl);
            events.push(Event::MouseDown { with_control });
        }
        if let Some((_, up)) = self.window.get_scroll_wheel()
            && up != 0.0
        {
            events.push(Event::Wheel(up.clamp(-1.0, 1.0)));
        }
    }
}
