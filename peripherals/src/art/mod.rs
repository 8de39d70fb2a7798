//! How parts describe their looks: a list of shapes that someone else rasterises.
//!
//! Lengths are Wokwi's pixels, 96 to the inch, from the top left corner of the unrotated part.

use crate::base::Grid;

/// Pixels in a millimetre.
pub const MM: f32 = 96.0 / 25.4;
/// The pitch of a breadboard, 0.1 inch.
pub const PITCH: f32 = 9.6;

/// `(x, y)`, with y downwards.
pub type Point = (f32, f32);

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub u8, pub u8, pub u8, pub u8);

impl Color {
    /// Plain white.
    pub const WHITE: Self = Self::rgb(0xffffff);
    /// Plain black.
    pub const BLACK: Self = Self::rgb(0x000000);
    /// Leads and pins.
    pub const METAL: Self = Self::rgb(0xb4b9c0);
    /// Chips and housings.
    pub const PLASTIC: Self = Self::rgb(0x24262b);
    /// Captions beside parts.
    pub const CAPTION: Self = Self::rgb(0xd5d9e0);

    /// An opaque colour from `0xrrggbb`.
    pub const fn rgb(hex: u32) -> Self {
        Self((hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255)
    }

    /// A CSS colour: a name, `#rgb`, `rgb(…)` and so on.
    pub fn parse(text: &str) -> Option<Self> {
        let [red, green, blue, alpha] = csscolorparser::parse(text).ok()?.to_rgba8();
        Some(Self(red, green, blue, alpha))
    }

    /// This colour, moved `share` of the way to `other`.
    pub fn toward(self, other: Self, share: f32) -> Self {
        let mix = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * share).round() as u8;
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2), mix(self.3, other.3))
    }

    /// This colour with an opacity from 0 to 1.
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self(self.0, self.1, self.2, (opacity * 255.0).round() as u8)
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The extent to the right.
    pub width: f32,
    /// The extent downwards.
    pub height: f32,
}

impl Area {
    /// From its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// From its centre and its size.
    pub const fn around((x, y): Point, width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    /// The point in its middle.
    pub fn centre(self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(self, (x, y): Point) -> bool {
        (self.x..=self.x + self.width).contains(&x) && (self.y..=self.y + self.height).contains(&y)
    }
}

/// Which point of a line of text is placed. Vertically it is always the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The left end.
    Start,
    /// The centre.
    Middle,
    /// The start of text that runs upwards.
    Rising,
    /// The end of text that runs upwards.
    Hanging,
    /// The centre of text that stays level however the part is turned.
    Upright,
}

/// One thing to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A filled rectangle, and the radius of its corners.
    Rectangle(Area, f32),
    /// A filled circle, by its centre and radius.
    Disc(Point, f32),
    /// The outline of a circle, by its centre, its radius and the width of the line.
    Ring(Point, f32, f32),
    /// A line through points, and its width.
    Line(Vec<Point>, f32),
    /// A filled outline.
    Polygon(Vec<Point>),
    /// A line of text, with its place and height.
    Text(String, Point, f32, Anchor),
    /// The lit cells of a grid that covers an area, and the share of its cell's width and height that each fills.
    Dots(Grid<bool>, Area, f32),
    /// Light that fades from a centre to nothing at a radius.
    Glow(Point, f32),
}

/// Coloured shapes, from back to front.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Art(pub Vec<(Shape, Color)>);

impl Art {
    /// Adds a [`Shape::Rectangle`].
    pub fn rectangle(&mut self, area: Area, corner: f32, color: Color) {
        self.0.push((Shape::Rectangle(area, corner), color));
    }

    /// Adds a [`Shape::Disc`].
    pub fn disc(&mut self, centre: Point, radius: f32, color: Color) {
        self.0.push((Shape::Disc(centre, radius), color));
    }

    /// Adds a [`Shape::Ring`].
    pub fn ring(&mut self, centre: Point, radius: f32, width: f32, color: Color) {
        self.0.push((Shape::Ring(centre, radius, width), color));
    }

    /// Adds a [`Shape::Line`].
    pub fn line(&mut self, points: &[Point], width: f32, color: Color) {
        self.0.push((Shape::Line(points.to_vec(), width), color));
    }

    /// Adds a [`Shape::Polygon`].
    pub fn polygon(&mut self, points: &[Point], color: Color) {
        self.0.push((Shape::Polygon(points.to_vec()), color));
    }

    /// Adds a [`Shape::Text`].
    pub fn text(&mut self, text: &str, at: Point, size: f32, anchor: Anchor, color: Color) {
        if !text.is_empty() {
            self.0.push((Shape::Text(text.to_owned(), at, size, anchor), color));
        }
    }

    /// Adds a [`Shape::Dots`].
    pub fn dots(&mut self, grid: Grid<bool>, area: Area, fill: f32, color: Color) {
        self.0.push((Shape::Dots(grid, area, fill), color));
    }

    /// Adds a [`Shape::Glow`].
    pub fn glow(&mut self, centre: Point, radius: f32, color: Color) {
        self.0.push((Shape::Glow(centre, radius), color));
    }

    /// A round light of `color` at a [`perceived`] brightness, with its halo.
    pub fn light(&mut self, centre: Point, radius: f32, color: Color, brightness: f32) {
        if brightness > 0.0 {
            self.glow(centre, radius * 2.6, color.with_opacity(0.55 * brightness));
            self.disc(centre, radius, color.toward(Color::WHITE, 0.2 * brightness).with_opacity(brightness));
        }
    }
}

/// How bright a light looks that is on for `duty` of the time. It comes in steps, so that a steady light that is
/// measured a little differently each frame is not redrawn.
pub fn perceived(duty: f32, gamma: f32) -> f32 {
    (duty.clamp(0.0, 1.0).powf(1.0 / gamma) * 32.0).round() / 32.0
}
