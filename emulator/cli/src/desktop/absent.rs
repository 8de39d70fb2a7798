//! What stands in for the window and the speaker in a build without them. Neither can be opened.

#[cfg(not(feature = "window"))]
pub enum DesktopWindow {}

#[cfg(not(feature = "window"))]
impl DesktopWindow {
    pub fn open(_name: &str, _width: u32, _height: u32) -> Result<Self, &'static str> {
        Err("there is no display in this build")
    }

    pub fn size(&self) -> (u32, u32) {
        match *self {}
    }

    pub fn show(&mut self, _pixels: &[u32], _width: u32, _height: u32, _has_changed: bool) -> bool {
        match *self {}
    }

    pub fn take_events(&mut self) -> Vec<breadbox::ui::Event> {
        match *self {}
    }
}

#[cfg(not(feature = "audio"))]
pub enum Speaker {}

#[cfg(not(feature = "audio"))]
impl Speaker {
    pub fn open() -> Result<Self, &'static str> {
        Err("there is no sound device in this build")
    }

    pub fn add(&mut self, _sound: &breadbox::simulation::Sound, _is_muted: bool) {
        match *self {}
    }

    pub fn flush(&mut self) {
        match *self {}
    }
}
