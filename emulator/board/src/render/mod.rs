//! A simulation for eyes and ears: pictures, what lies under the mouse, and sound samples.

mod arrangement;
mod drag;
mod hover;
mod panel;
mod raster;
mod resampler;
mod screenshot;
mod text;

use std::sync::Arc;

use arrangement::{Placements, around, corners};
use breadbox_peripherals::Hotspot;
use breadbox_peripherals::art::{Anchor, Area, Art, Color};
pub use drag::Drag;
pub(crate) use panel::Panel;
pub use resampler::Resampler;
use tiny_skia::{Pixmap, Transform};

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::diagram::Layout;
use crate::diagram::{Button, pressable};
use crate::simulation::Simulation;

const BACKGROUND: Color = Color::rgb(0x2a2d34);
const MAX_SIDE: u32 = 8192;
/// How far the camera can zoom out and in from the view that fits.
const ZOOM_RANGE: (f32, f32) = (0.25, 40.0);

/// A picture of one simulation at one size. What never changes is drawn once.
pub struct Picture {
    layout: Arc<Layout>,
    placements: Placements,
    /// From the diagram to the pixels, if wires are shown.
    wire_view: Option<Transform>,
    /// The zooming and panning on top of that.
    camera: Transform,
    backdrop: Pixmap,
    pixmap: Pixmap,
    /// What each part's changing state looked like when it was last painted, unless all has to be painted anew.
    painted: Option<Vec<Art>>,
}

impl Picture {
    /// A picture in which the whole diagram fits. Each side is kept from 1 to 8192 pixels.
    pub fn new(simulation: &Simulation, width: u32, height: u32) -> Result<Self> {
        Self::arranged(simulation, width, height, |frame| {
            let (placements, view) = arrangement::whole(simulation.layout(), frame);
            (placements, Some(view))
        })
    }

    /// A picture of only the displays and the controls, as large as they fit.
    pub fn for_play(simulation: &Simulation, width: u32, height: u32) -> Result<Self> {
        Self::arranged(simulation, width, height, |frame| (arrangement::for_play(simulation, frame), None))
    }

    fn arranged(
        simulation: &Simulation,
        width: u32,
        height: u32,
        arrange: impl FnOnce(Area) -> (Placements, Option<Transform>),
    ) -> Result<Self> {
        let pixmap = Pixmap::new(width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        let pixmap = pixmap.ok_or_else(|| Diagnostic::new(Severity::BadInput, "the picture is too big"))?;
        let (placements, wire_view) = arrange(Area::new(0.0, 0.0, pixmap.width() as f32, pixmap.height() as f32));
        let (layout, camera) = (Arc::clone(simulation.layout()), Transform::identity());
        let mut picture =
            Self { layout, placements, wire_view, camera, backdrop: pixmap.clone(), pixmap, painted: None };
        picture.update(simulation);
        Ok(picture)
    }

    /// The size within `width` by `height` that has the shape of the diagram.
    pub fn size_within(simulation: &Simulation, width: u32, height: u32) -> (u32, u32) {
        let bounds = arrangement::bounds(simulation.layout());
        let zoom = arrangement::zoom_to_fit(bounds, Area::new(0.0, 0.0, width as f32, height as f32));
        (((bounds.width * zoom) as u32).max(width / 2), ((bounds.height * zoom) as u32).max(height / 2))
    }

    /// The width and the height.
    pub fn size(&self) -> (u32, u32) {
        (self.pixmap.width(), self.pixmap.height())
    }

    /// Red, green, blue and alpha of each pixel, in rows from the top left.
    pub fn rgba(&self) -> &[u8] {
        self.pixmap.data()
    }

    /// Magnifies by `factor` about a pixel, from the next [`update`](Self::update) on.
    pub fn zoom(&mut self, factor: f32, x: f32, y: f32) {
        let factor = (self.camera.sx * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1) / self.camera.sx;
        self.camera = self.camera.post_translate(-x, -y).post_scale(factor, factor).post_translate(x, y);
        self.painted = None;
    }

    /// Moves everything by some pixels, from the next [`update`](Self::update) on.
    pub fn pan(&mut self, right: f32, down: f32) {
        (self.camera, self.painted) = (self.camera.post_translate(right, down), None);
    }

    /// Shows the simulation as it is now, and tells whether that changed anything.
    ///
    /// The simulation must be the one that the picture was made for, or a clone of it.
    pub fn update(&mut self, simulation: &Simulation) -> bool {
        let state = |part: usize| {
            let mut art = Art::default();
            if self.placement(part).is_some() {
                simulation.circuit().part(part).draw_state(&mut art, simulation.cycle());
            }
            art
        };
        let states: Vec<Art> = (0..self.placements.len()).map(state).collect();
        match &self.painted {
            Some(painted) if *painted == states => return false,
            Some(_) => {}
            None => self.paint_backdrop(simulation),
        }
        self.pixmap.data_mut().copy_from_slice(self.backdrop.data());
        for (part, art) in states.iter().enumerate() {
            self.placement(part).inspect(|&placement| raster::paint(&mut self.pixmap, art, placement));
        }
        self.painted = Some(states);
        true
    }

    fn placement(&self, part: usize) -> Option<Transform> {
        Some(self.placements[part]?.post_concat(self.camera))
    }

    fn paint_backdrop(&mut self, simulation: &Simulation) {
        let Color(red, green, blue, alpha) = BACKGROUND;
        self.backdrop.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
        let mut shown: Vec<(usize, Transform)> =
            (0..self.placements.len()).filter_map(|part| Some((part, self.placement(part)?))).collect();
        shown
            .sort_by_key(|&(part, _)| (!self.layout.parts[part].blueprint.is_backdrop, part != self.layout.board_part));
        for (part, placement) in shown {
            let mut art = Art::default();
            simulation.circuit().part(part).draw_body(&mut art);
            raster::paint(&mut self.backdrop, &art, placement);
        }
        if let Some(view) = self.wire_view {
            raster::paint(&mut self.backdrop, &wires(&self.layout), view.post_concat(self.camera));
        }
        let buttons: Vec<_> = pressable(&self.layout).zip(simulation.buttons()).collect();
        for buttons in buttons.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let (part, words) = (buttons[0].0.0, legend(buttons));
            if let Some(placement) = self.placement(part) {
                let outline = around(
                    corners(self.layout.parts[part].blueprint.size).map(|corner| raster::map(placement, corner)),
                );
                let scale = placement.sx.hypot(placement.ky);
                let under = Transform::from_row(scale, 0.0, 0.0, scale, outline.centre().0, outline.y + outline.height);
                raster::paint(&mut self.backdrop, &caption(&words), under);
            }
        }
    }
}

/// The labels and keys of one part's buttons. Of several, those that have their key printed on them are left out.
fn legend(buttons: &[((usize, &Hotspot), Button)]) -> String {
    let words = buttons.iter().filter_map(|((_, hotspot), button)| match button.key_cap() {
        Some(key) if buttons.len() > 1 && key.eq_ignore_ascii_case(&hotspot.label) => None,
        Some(key) => Some(format!("{} [{key}]", hotspot.label).trim().to_owned()),
        None => Some(hotspot.label.clone()),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn wires(layout: &Layout) -> Art {
    let mut art = Art::default();
    for wire in &layout.wires {
        // A rim of the opposite shade keeps a dark wire visible, and sets off a bright one.
        let Color(red, green, blue, _) = wire.color;
        let rim = if red.max(green).max(blue) < 80 {
            Color::WHITE.with_opacity(0.3)
        } else {
            Color::BLACK.with_opacity(0.45)
        };
        art.line(&wire.points, 3.4, rim);
        art.line(&wire.points, 2.2, wire.color);
        wire.points.first().into_iter().chain(wire.points.last()).for_each(|&end| art.disc(end, 2.1, wire.color));
    }
    art
}

/// Text that hangs from the origin, on a plate that keeps it readable over wires and breadboards.
fn caption(words: &str) -> Art {
    const SIZE: f32 = 10.0;
    let mut art = Art::default();
    if let Some((_, width)) = text::outline(words, SIZE, text::Face::Proportional).filter(|_| !words.is_empty()) {
        art.rectangle(Area::around((0.0, SIZE), width + 8.0, 1.5 * SIZE), 4.0, BACKGROUND.with_opacity(0.85));
        art.text(words, (0.0, SIZE), SIZE, Anchor::Middle, Color::CAPTION);
    }
    art
}
