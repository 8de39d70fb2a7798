//! Puts the board, the panes and the overlays together into the window's pixels.

use breadbox_peripherals::art::Point;

use super::terminal::{SerialTerminal, wrap};
use crate::diagnostic::Result;
use crate::render::{Panel, Picture};
use crate::simulation::Simulation;

/// The largest opening size of the board. With the panes under it, it fits a small laptop's screen.
const MAX_BOARD_WIDTH: u32 = 1100;
const MAX_BOARD_HEIGHT: u32 = 580;
/// The status line needs this opening width.
const LEAST_WIDTH: u32 = 760;
/// The serial pane's lines, and how many it has when there is only a board to look at.
const TERMINAL_ROWS: usize = 5;
const BARE_TERMINAL_ROWS: usize = 18;
/// How far the tooltip is to the right of the mouse and below it.
const TOOLTIP_OFFSET: u32 = 14;

/// The background colours of the panels.
const STATUS_COLOR: u32 = 0x3a3f4a;
const TERMINAL_COLOR: u32 = 0x16181c;
const HELP_COLOR: u32 = 0x1d2b45;
const ERROR_COLOR: u32 = 0x6b1d1d;
const TOOLTIP_COLOR: u32 = 0x101114;

/// Text that lies over the middle of the board.
#[derive(Clone, Copy)]
pub(super) enum Overlay<'a> {
    Help(&'a str),
    Error(&'a str),
}

/// What is shown besides the board.
pub(super) struct Scene<'a> {
    pub status: &'a str,
    pub terminal: &'a SerialTerminal,
    pub overlay: Option<Overlay<'a>>,
    pub mouse: Option<Point>,
}

/// All that a panel is drawn from.
#[derive(Default, PartialEq)]
struct PanelText {
    lines: Vec<String>,
    least_width: u32,
    background: u32,
}

/// A panel that is drawn again only when its text changes. With no lines there is no panel.
#[derive(Default)]
struct Layer {
    text: PanelText,
    panel: Option<Panel>,
}

impl Layer {
    /// Sets the text, and tells whether it changed.
    fn set(&mut self, lines: Vec<String>, least_width: u32, background: u32) -> bool {
        let text = PanelText { lines, least_width, background };
        if text == self.text {
            return false;
        }
        self.panel = if text.lines.is_empty() { None } else { Panel::new(&text.lines, least_width, background) };
        self.text = text;
        true
    }

    fn width(&self) -> u32 {
        let (width, _) = self.panel.as_ref().map_or((0, 0), Panel::size);
        width
    }

    fn height(&self) -> u32 {
        let (_, height) = self.panel.as_ref().map_or((0, 0), Panel::size);
        height
    }

    fn draw(&self, frame: &mut Frame, x: u32, y: u32) {
        if let Some(panel) = &self.panel {
            frame.copy_in(panel.rgba(), self.width(), x, y);
        }
    }
}

/// The window's pixels, as `0xrrggbb`.
#[derive(Default)]
struct Frame {
    pixels: Vec<u32>,
    width: u32,
}

impl Frame {
    /// Copies an image in, with its top left corner at `x` and `y`. What overhangs the frame is cut off.
    fn copy_in(&mut self, rgba: &[u8], image_width: u32, x: u32, y: u32) {
        let (image, _) = rgba.as_chunks::<4>();
        let rows = self.pixels.chunks_mut(self.width as usize).skip(y as usize);
        for (row, image_row) in rows.zip(image.chunks(image_width as usize)) {
            for (pixel, &color) in row.iter_mut().skip(x as usize).zip(image_row) {
                *pixel = u32::from_be_bytes(color) >> 8;
            }
        }
    }
}

pub(super) struct Canvas {
    /// `None` when the picture of the board has to be made anew.
    picture: Option<Picture>,
    is_play_view: bool,
    terminal_rows: usize,
    /// The serial pane's contents and the window's width, when that pane was last drawn.
    drawn_terminal: Option<SerialTerminal>,
    drawn_width: u32,
    terminal: Layer,
    status: Layer,
    overlay: Layer,
    tooltip: Layer,
    frame: Frame,
}

impl Canvas {
    pub fn new(simulation: &Simulation) -> Self {
        Self {
            picture: None,
            is_play_view: false,
            terminal_rows: if simulation.is_bare() { BARE_TERMINAL_ROWS } else { TERMINAL_ROWS },
            drawn_terminal: None,
            drawn_width: 0,
            terminal: Layer::default(),
            status: Layer::default(),
            overlay: Layer::default(),
            tooltip: Layer::default(),
            frame: Frame::default(),
        }
    }

    pub fn opening_size(&self, simulation: &Simulation) -> (u32, u32) {
        let terminal_height = Panel::height(self.terminal_rows);
        let room = MAX_BOARD_HEIGHT + Panel::height(TERMINAL_ROWS) - terminal_height;
        let (width, height) = Picture::size_within(simulation, MAX_BOARD_WIDTH, room);
        (width.max(LEAST_WIDTH), height + terminal_height + Panel::height(1))
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    pub fn picture_mut(&mut self) -> Option<&mut Picture> {
        self.picture.as_mut()
    }

    /// Has the next frame fit the whole board again.
    pub fn forget_picture(&mut self) {
        self.picture = None;
    }

    pub fn toggle_play_view(&mut self) {
        self.is_play_view = !self.is_play_view;
        self.forget_picture();
    }

    pub fn pixels(&self) -> &[u32] {
        &self.frame.pixels
    }

    /// Brings the pixels up to date, and tells whether any have changed.
    pub fn draw(&mut self, simulation: &Simulation, scene: &Scene, width: u32, height: u32) -> Result<bool> {
        let mut changed = self.frame.pixels.len() != width as usize * height as usize;
        changed |= self.update_panels(simulation, scene, width);
        let board_height = height.saturating_sub(self.terminal.height() + self.status.height()).max(1);
        changed |= self.update_picture(simulation, width, board_height)?;
        if changed {
            self.compose(width, height, scene.mouse);
        }
        Ok(changed)
    }

    fn update_panels(&mut self, simulation: &Simulation, scene: &Scene, width: u32) -> bool {
        let columns = Panel::columns(width);
        let mut changed = self.status.set(vec![scene.status.to_owned()], width, STATUS_COLOR);
        // Breaking the output into lines costs more than comparing it.
        if self.drawn_terminal.as_ref() != Some(scene.terminal) || self.drawn_width != width {
            changed |= self.terminal.set(scene.terminal.lines(self.terminal_rows, columns), width, TERMINAL_COLOR);
            self.drawn_terminal = Some(scene.terminal.clone());
            self.drawn_width = width;
        }
        changed |= match scene.overlay {
            Some(Overlay::Help(text)) => self.overlay.set(wrap(text, columns), 0, HELP_COLOR),
            Some(Overlay::Error(text)) => self.overlay.set(wrap(text, columns), 0, ERROR_COLOR),
            None => self.overlay.set(Vec::new(), 0, 0),
        };
        changed |= self.tooltip.set(self.tooltip_lines(simulation, scene.mouse), 0, TOOLTIP_COLOR);
        changed
    }

    /// A line about the pin or the wire under the mouse, or no line.
    fn tooltip_lines(&self, simulation: &Simulation, mouse: Option<Point>) -> Vec<String> {
        if let Some(picture) = &self.picture
            && let Some((x, y)) = mouse
            && let Some(line) = picture.describe(simulation, x, y)
        {
            return vec![line];
        }
        Vec::new()
    }

    fn update_picture(&mut self, simulation: &Simulation, width: u32, height: u32) -> Result<bool> {
        if let Some(picture) = &mut self.picture
            && picture.size() == (width, height)
        {
            return Ok(picture.update(simulation));
        }
        self.picture = Some(if self.is_play_view {
            Picture::for_play(simulation, width, height)?
        } else {
            Picture::new(simulation, width, height)?
        });
        Ok(true)
    }

    fn compose(&mut self, width: u32, height: u32, mouse: Option<Point>) {
        let frame = &mut self.frame;
        frame.width = width.max(1);
        frame.pixels.resize(width as usize * height as usize, 0);
        let Some(picture) = &self.picture else { return };
        let (board_width, board_height) = picture.size();
        frame.copy_in(picture.rgba(), board_width, 0, 0);
        self.terminal.draw(frame, 0, board_height);
        self.status.draw(frame, 0, board_height + self.terminal.height());

        let overlay_x = width.saturating_sub(self.overlay.width()) / 2;
        let overlay_y = board_height.saturating_sub(self.overlay.height()) / 2;
        self.overlay.draw(frame, overlay_x, overlay_y);

        let (mouse_x, mouse_y) = mouse.unwrap_or_default();
        let tooltip_x = (mouse_x as u32 + TOOLTIP_OFFSET).min(width.saturating_sub(self.tooltip.width()));
        self.tooltip.draw(frame, tooltip_x, mouse_y as u32 + TOOLTIP_OFFSET);
    }
}
