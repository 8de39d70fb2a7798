//! The description of a type of part, from which any number of such parts are built.

use super::attributes::{Attribute, BadAttribute};
use super::behaviour::Part;
use super::blueprint::Blueprint;
use super::control::Control;
use super::settings::Settings;

/// The result of building a part: the part, or the attribute that stops it from being built.
pub type Built = Result<Box<dyn Part>, BadAttribute>;

/// A type of part.
#[derive(Debug)]
pub struct Kind {
    /// The part's `type` in a diagram.
    pub name: &'static str,
    /// What the part is, in a few words.
    pub about: &'static str,
    /// The paragraph that follows `about` in the manual: the part's behaviour, its text view, and what is left out.
    pub manual: &'static str,
    /// The attributes that a diagram can set.
    pub attributes: &'static [Attribute],
    /// The controls that a scenario or the mouse can set.
    pub controls: &'static [Control],
    /// Fills in the blueprint of one part, and returns the part's state.
    pub build: fn(&Settings, &mut Blueprint) -> Built,
}
