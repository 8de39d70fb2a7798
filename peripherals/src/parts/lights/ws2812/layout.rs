//! Where the pixels and pins of each WS2812 product are, and how it is drawn.

use std::f32::consts::TAU;

use crate::art::{Area, Art, Color, MM, PITCH, Point, perceived};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// One pixel with no board.
    Single,
    /// Pins at both ends.
    Strip,
    /// Pixel 0 at the top, going clockwise.
    Ring,
    /// Pins at the bottom. In a serpentine matrix every second row runs from right to left.
    Matrix { serpentine: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PixelLayout {
    pub form: Form,
    pub columns: usize,
    pub rows: usize,
    /// From one pixel to the next, across and down.
    pub pitch: (f32, f32),
    /// Multiplies the light in the drawing.
    pub gain: f32,
}

/// Room for the pins at each end of a strip, and under a ring or a matrix.
const STRIP_END: f32 = 9.6;
const STRIP_HEIGHT: f32 = 27.0;
const PIN_LENGTH: f32 = 3.0 * MM;
const BOARD: Color = Color::rgb(0x15171a);

impl PixelLayout {
    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    /// The place in the chain of the pixel in column `x` and row `y`.
    pub fn index(&self, x: usize, y: usize) -> usize {
        let reversed = self.form == Form::Matrix { serpentine: true } && y % 2 == 1;
        y * self.columns + if reversed { self.columns - 1 - x } else { x }
    }

    fn ring_radius(&self) -> f32 {
        (5.0 * self.columns as f32 / TAU + 6.0) * MM
    }

    pub fn size(&self) -> (f32, f32) {
        let (width, height) = (self.pitch.0 * self.columns as f32, self.pitch.1 * self.rows as f32);
        match self.form {
            Form::Single => (width, height),
            Form::Strip => (width + 2.0 * STRIP_END, STRIP_HEIGHT),
            Form::Ring => (2.0 * self.ring_radius(), 2.0 * self.ring_radius() + PIN_LENGTH),
            Form::Matrix { .. } => (width, height + PIN_LENGTH),
        }
    }

    /// Ground, supply, data in and data out.
    pub fn pins(&self) -> [Point; 4] {
        let (width, height) = self.size();
        match self.form {
            Form::Single => [(21.0, 14.0), (1.0, 3.5), (21.0, 3.5), (1.0, 14.0)],
            Form::Strip => [(3.0, 23.1), (3.0, 3.9), (3.0, 13.5), (width - 3.0, 13.5)],
            Form::Ring | Form::Matrix { .. } => [-1.5, -0.5, 0.5, 1.5].map(|step| (width / 2.0 + step * PITCH, height)),
        }
    }

    fn centre(&self, x: usize, y: usize) -> Point {
        let (across, down) = ((x as f32 + 0.5) * self.pitch.0, (y as f32 + 0.5) * self.pitch.1);
        match self.form {
            Form::Single | Form::Matrix { .. } => (across, down),
            Form::Strip => (STRIP_END + across, STRIP_HEIGHT / 2.0),
            Form::Ring => {
                let (radius, (sin, cos)) = (self.ring_radius(), (TAU * x as f32 / self.columns as f32).sin_cos());
                (radius + (radius - 3.0 * MM) * sin, radius - (radius - 3.0 * MM) * cos)
            }
        }
    }

    fn side(&self) -> f32 {
        self.pitch.0.min(self.pitch.1) * if self.form == Form::Single { 0.95 } else { 0.78 }
    }

    fn places(&self) -> impl Iterator<Item = (usize, Point)> {
        (0..self.rows).flat_map(move |y| (0..self.columns).map(move |x| (self.index(x, y), self.centre(x, y))))
    }

    pub fn draw_body(&self, art: &mut Art) {
        let (width, height) = self.size();
        for (x, y) in self.pins() {
            match self.form {
                Form::Ring | Form::Matrix { .. } => art.line(&[(x, y - 1.6 * PIN_LENGTH), (x, y)], 2.2, Color::METAL),
                Form::Single => art.rectangle(Area::around((x, y), 4.0, 3.4), 0.5, Color::METAL),
                Form::Strip => {}
            }
        }
        match self.form {
            Form::Single => {}
            Form::Ring => art.ring((width / 2.0, width / 2.0), self.ring_radius() - 3.0 * MM, 6.0 * MM, BOARD),
            Form::Matrix { .. } => art.rectangle(Area::new(0.0, 0.0, width, height - PIN_LENGTH), 2.0, BOARD),
            Form::Strip => {
                art.rectangle(Area::new(0.0, 0.0, width, height), 1.5, BOARD);
                let pads = [3.9, 13.5, 23.1].into_iter().flat_map(|y| [(3.0, y), (width - 3.0, y)]);
                pads.for_each(|pad| art.rectangle(Area::around(pad, 6.0, 4.5), 2.0, Color::rgb(0xc98a4b)));
            }
        }
        for (_, centre) in self.places() {
            art.rectangle(Area::around(centre, self.side(), self.side()), 1.0, Color::rgb(0x6f7278));
            art.disc(centre, 0.42 * self.side(), Color::rgb(0x2b2d31));
        }
    }

    /// `colors` are `0xrrggbb` in the order of the chain, and may be fewer than the pixels.
    pub fn draw_lights(&self, art: &mut Art, colors: &[u32]) {
        for (index, centre) in self.places() {
            let Color(red, green, blue, _) = Color::rgb(colors.get(index).copied().unwrap_or(0));
            let peak = f32::from(red.max(green).max(blue));
            if peak > 0.0 {
                let hue = [red, green, blue].map(|channel| ((f32::from(channel) / peak).powf(0.7) * 255.0) as u8);
                let brightness = perceived(self.gain * peak / 255.0, 3.5);
                art.light(centre, 0.42 * self.side(), Color(hue[0], hue[1], hue[2], 255), brightness);
            }
        }
    }
}
