//! A passive piezo buzzer between `1` (minus) and `2` (plus).
//!
//! The air follows the voltage across it, so any waveform plays. It has no resonance of its own, and draws no current.

mod notes;

use notes::Transcriber;

use crate::art::{Anchor, Art, Color, MM, Point};
use crate::base::{SUPPLY_MICROVOLTS, View};
use crate::part::{Accepts, Attribute, Io, Kind, Part, Role};

const MINUS: usize = 0;
const PLUS: usize = 1;
const CENTRE: Point = (32.0, 40.0);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-buzzer",
    about: "a piezo buzzer",
    manual: "`1` is minus and `2` is plus. It is passive: the sound is the voltage across it, band-limited, so any \
        waveform plays. The text view is its last 256 notes, such as `A4 440 Hz 250 ms`, with `rest 40 ms` for \
        gaps of 10 ms or more; or `silent`.",
    attributes: &[Attribute::new("volume", Accepts::Number(0.0, 100.0), "1", "from 0 to 1; more counts as 1")],
    controls: &[],
    build: |settings, blueprint| {
        blueprint.size = (17.0 * MM, 20.0 * MM + 8.0);
        blueprint.pin("1", (27.0, 84.0), Role::Input);
        blueprint.pin("2", (37.0, 84.0), Role::Input);
        let volume = settings.number("volume").min(1.0) as f32;
        Ok(Box::new(Buzzer { volume, across: 0, transcriber: Transcriber::new(settings.timebase) }))
    },
};

#[derive(Clone, Debug, PartialEq)]
struct Buzzer {
    volume: f32,
    /// Microvolts from minus to plus.
    across: i64,
    transcriber: Transcriber,
}

impl Part for Buzzer {
    fn inputs_changed(&mut self, io: &mut Io) {
        let across = match (io.signal(PLUS).microvolts, io.signal(MINUS).microvolts) {
            (Some(plus), Some(minus)) => i64::from(plus) - i64::from(minus),
            _ => 0,
        };
        let step = across - std::mem::replace(&mut self.across, across);
        if step != 0 {
            io.sound(self.volume * step as f32 / SUPPLY_MICROVOLTS as f32);
            self.transcriber.edge(step > 0, io.now);
        }
    }

    fn view(&self, _: u64) -> Option<View> {
        Some(View::Notes(self.transcriber.notes()))
    }

    fn draw_body(&self, art: &mut Art) {
        art.line(&[(27.0, 68.0), (27.0, 84.0)], 2.0, Color::METAL);
        art.line(&[(37.0, 68.0), (37.0, 84.0)], 2.0, Color::rgb(0xd9534f));
        art.disc(CENTRE, 31.0, Color::rgb(0x121316));
        art.ring(CENTRE, 30.0, 1.5, Color::rgb(0x4b4f58));
        art.disc(CENTRE, 24.0, Color::rgb(0x202227));
        art.disc(CENTRE, 5.0, Color::rgb(0xb9a77a));
        art.text("+", (44.0, 56.0), 11.0, Anchor::Middle, Color::CAPTION);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        if self.transcriber.is_sounding(now) {
            for (radius, opacity) in [(10.0, 0.8), (15.0, 0.5), (20.0, 0.25)] {
                art.ring(CENTRE, radius, 1.5, Color::rgb(0x7fd4ff).with_opacity(opacity));
            }
        }
    }
}
