//! What the chip and the parts have noticed, and how that is told.

use breadbox_avr::{Call, ChipEvent, Pin};
use breadbox_peripherals::{PartEvent, PartEventKind};

use crate::diagnostic::{Diagnostic, Severity};
use crate::duration::seconds;
use crate::hazard::Hazard;
use crate::input::Source;
use crate::layout::Layout;
use crate::program::{Frame, Program};

/// A backtrace shows this many frames.
const SHOWN_FRAMES: usize = 6;

#[derive(Clone, Debug)]
pub(crate) enum Event {
    Chip(ChipEvent),
    Part(PartEvent),
}

/// Where the firmware was.
#[derive(Clone, Debug)]
pub(crate) enum Whereabouts {
    /// The chip has yet to say.
    Asked,
    /// The firmware had no hand in it.
    Irrelevant,
    Known(Option<u32>, Vec<Call>),
}

#[derive(Clone, Debug)]
pub(crate) struct Incident {
    pub time: u64,
    pub event: Event,
    pub whereabouts: Whereabouts,
}

impl Incident {
    pub fn hazard(&self) -> Option<Hazard> {
        match &self.event {
            Event::Chip(notice) => Hazard::of_notice(*notice),
            Event::Part(event) => match event.kind {
                PartEventKind::Short => Some(Hazard::Short),
                PartEventKind::Ws2812Timing => Some(Hazard::Ws2812Timing),
                PartEventKind::SerialOverrun => Some(Hazard::SerialOverrun),
                PartEventKind::Other(_) => None,
            },
        }
    }

    pub fn explain(&self, severity: Severity, layout: &Layout, program: &Program) -> Diagnostic {
        let what = match &self.event {
            Event::Chip(ChipEvent::FloatingPinRead(pin)) => floating(*pin, layout),
            Event::Chip(notice) => notice.to_string(),
            Event::Part(PartEvent { part, terminal, message, .. }) => {
                let part = &layout.parts[*part];
                let pin = terminal.map(|terminal| format!(":{}", part.blueprint.terminal_name(terminal)));
                format!("`{}{}` {message}", part.id, pin.unwrap_or_default())
            }
        };
        let tag = self.hazard().map(|hazard| format!(" [{}]", hazard.name())).unwrap_or_default();
        let cause = format!("at {}: {what}{tag}", seconds(layout.timebase.duration(self.time)));
        let diagnostic =
            self.hazard().map(Hazard::help).into_iter().fold(Diagnostic::new(severity, cause), Diagnostic::help);
        match &self.whereabouts {
            Whereabouts::Known(address, calls) => locate(diagnostic, &program.backtrace(*address, calls)),
            Whereabouts::Asked | Whereabouts::Irrelevant => diagnostic,
        }
    }
}

fn floating(pin: Pin, layout: &Layout) -> String {
    let (board, switch) = (&layout.parts[layout.board_part], layout.loose_pins.iter().find(|it| it.pin == pin.index()));
    let button = switch.map_or("", |loose| &layout.parts[loose.part].id);
    format!("`{}:{}` floats while `{button}` is released", board.id, board.blueprint.terminal_name(pin.index()))
}

/// Points at the first line that is the user's own, and lists the frames.
fn locate(diagnostic: Diagnostic, frames: &[Frame]) -> Diagnostic {
    let own = frames.iter().filter_map(|frame| frame.line.as_ref()).find(|line| line.is_own());
    let place = own.and_then(|line| Some(Source::read(&line.shown_path()).ok()?.line(line.number as usize)));
    let mut frames: Vec<String> = frames.iter().map(Frame::to_string).collect();
    frames.dedup();
    let notes = frames.iter().take(SHOWN_FRAMES).enumerate();
    notes.fold(place.map_or(diagnostic.clone(), |place| place.blame(diagnostic)), |diagnostic, (depth, frame)| {
        diagnostic.note(format!("  {} {frame}", if depth == 0 { "in" } else { "called from" }))
    })
}
