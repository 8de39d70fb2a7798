//! The lazy timers against [`TickingTimer`], under random writes, waits and edges.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Rig;
use super::ticking_timer::TickingTimer;
use crate::{ATMEGA2560, Pin};

/// A timer of the ATmega2560, from its datasheet.
struct Subject {
    wide: bool,
    dividers: &'static [u64],
    /// TCCRnA, TIMSKn and TIFRn.
    addresses: [u16; 3],
    /// Its bit in GTCCR.
    prescaler_reset: u8,
    /// The vector of each bit of TIFRn, or 0.
    vectors: [u8; 6],
    outputs: &'static [&'static str],
    /// Tn and ICPn.
    inputs: [&'static str; 2],
}

const SHARED: &[u64] = &[1, 8, 64, 256, 1024];
#[rustfmt::skip]
const SUBJECTS: [Subject; 3] = [
    Subject {
        wide: false, dividers: SHARED, addresses: [0x44, 0x6e, 0x35], prescaler_reset: 1,
        vectors: [23, 21, 22, 0, 0, 0], outputs: &["PB7", "PG5"], inputs: ["PD7", "PA0"],
    },
    Subject {
        wide: false, dividers: &[1, 8, 32, 64, 128, 256, 1024], addresses: [0xb0, 0x70, 0x37], prescaler_reset: 2,
        vectors: [15, 13, 14, 0, 0, 0], outputs: &["PB4", "PH6"], inputs: ["PA1", "PA0"],
    },
    Subject {
        wide: true, dividers: SHARED, addresses: [0x90, 0x71, 0x38], prescaler_reset: 1,
        vectors: [35, 32, 33, 34, 0, 31], outputs: &["PE3", "PE4", "PE5"], inputs: ["PE6", "PE7"],
    },
];

struct Pair<'a> {
    subject: &'a Subject,
    rig: Rig,
    model: TickingTimer,
    enabled: u8,
    /// The model's pins, in the form of the rig's history.
    history: Vec<(u64, u128)>,
}

impl Pair<'_> {
    fn note_pins(&mut self, time: u64) {
        let high =
            self.subject.outputs.iter().enumerate().filter(|&(n, _)| self.model.com(n) != 0 && self.model.outputs[n]);
        let levels = high.fold(0, |levels, (_, pin)| levels | Pin::named(pin).mask());
        self.history.pop_if(|&mut (then, _)| then == time);
        if self.history.last().map_or(0, |&(_, before)| before) != levels {
            self.history.push((time, levels));
        }
    }

    fn wait(&mut self, cycles: u64) {
        let [clock, capture] = self.subject.inputs.map(|pin| self.rig.pins.held & Pin::named(pin).mask() != 0);
        for cycle in 1..=cycles {
            let before = self.model.outputs;
            self.model.cycle(clock, capture);
            if self.model.outputs != before {
                self.note_pins(self.rig.now + cycle);
            }
        }
        self.rig.wait(cycles);
    }

    /// TCNTn, ICRn and OCRnA.
    fn counting_registers(&self) -> [u16; 3] {
        if self.subject.wide { [4, 6, 8] } else { [2, 0, 3] }.map(|offset| self.subject.addresses[0] + offset)
    }

    fn write_word(&mut self, address: u16, value: u32) {
        if self.subject.wide {
            self.rig.write(address + 1, (value >> 8) as u8);
        }
        self.rig.write(address, value as u8);
    }

    fn read_word(&mut self, address: u16) -> u32 {
        u32::from(self.rig.read(address))
            + if self.subject.wide { u32::from(self.rig.read(address + 1)) << 8 } else { 0 }
    }

    fn act(&mut self, rng: &mut Pcg64Mcg) {
        let ([tccra, timsk, tifr], [tcnt, icr, ocra], wide) =
            (self.subject.addresses, self.counting_registers(), self.subject.wide);
        let (byte, channel): (u8, usize) = (rng.random(), rng.random_range(0..self.model.channels()));
        // Small values and those next to a fixed TOP make things coincide.
        let near = [0, 0, 0xfc, 0x1fc, 0x3fc, 0xfffc, rng.random_range(0..600)][rng.random_range(0..7)];
        let word = (near + rng.random_range(0..6)) & if wide { 0xffff } else { 0xff };
        match rng.random_range(0..11) {
            0 => {
                self.model.tccra = byte;
                self.rig.write(tccra, byte);
            }
            1 => {
                self.model.tccrb = if rng.random() { byte & 0xf8 | 1 } else { byte } & if wide { 0xdf } else { 0x0f };
                self.model.force(if wide { 0 } else { byte });
                self.rig.write(tccra + 1, self.model.tccrb | if wide { 0 } else { byte & 0xc0 });
            }
            2 => {
                (self.model.count, self.model.count_written) = (word, true);
                self.write_word(tcnt, word);
            }
            3 | 4 => {
                self.model.write_ocr(channel, word);
                self.write_word(ocra + (channel << usize::from(wide)) as u16, word);
            }
            5 if wide => {
                self.model.write_icr(word);
                self.write_word(icr, word);
            }
            6 if wide => {
                self.model.force(byte);
                self.rig.write(tccra + 2, byte);
            }
            7 => {
                self.enabled = byte;
                self.rig.write(timsk, byte);
            }
            8 => {
                self.model.prescaler = 0;
                self.rig.write(0x43, self.subject.prescaler_reset);
            }
            9 => {
                for _ in 0..rng.random_range(1..12) {
                    self.rig.flip(Pin::named(self.subject.inputs[rng.random_range(0..2)]));
                    self.wait(rng.random_range(1..8));
                }
                self.wait(8);
            }
            _ => {
                self.model.flags &= !byte;
                self.rig.write(tifr, byte);
            }
        }
        self.model.settle();
        self.note_pins(self.rig.now);
    }

    /// Interrupts and pins must be right with no register having been read.
    fn compare(&mut self, reads: bool, context: &str) {
        let due = (0..6).filter(|bit| (self.model.flags & self.enabled) >> bit & 1 != 0);
        let requests = due.fold(0, |requests, bit| requests | 1 << self.subject.vectors[bit]);
        assert_eq!(self.rig.scheduler.shared.interrupts.pending, requests, "requests, {context}");
        assert!(self.rig.pins.history == self.history, "pins, {context}");
        if reads {
            let [tcnt, icr, _] = self.counting_registers();
            assert_eq!(self.read_word(tcnt), self.model.count, "TCNT, {context}");
            assert_eq!(self.rig.read(self.subject.addresses[2]), self.model.flags, "TIFR, {context}");
            assert!(!self.subject.wide || self.read_word(icr) == self.model.icr, "ICR, {context}");
        }
        for history in [&mut self.history, &mut self.rig.pins.history] {
            history.drain(..history.len().saturating_sub(2));
        }
    }
}

#[test]
fn lazy_timers_equal_one_that_ticks_every_cycle() {
    for subject in &SUBJECTS {
        let mut settings = BTreeSet::new();
        for seed in 0..40 {
            let model = TickingTimer { wide: subject.wide, dividers: subject.dividers, ..TickingTimer::default() };
            let mut pair = Pair { subject, rig: Rig::new(&ATMEGA2560), model, enabled: 0, history: Vec::new() };
            for (ddr, pins) in [(0x24, 0x90), (0x2d, 0x38), (0x33, 0x20), (0x101, 0x40)] {
                pair.rig.write(ddr, pins);
            }
            let mut rng = Pcg64Mcg::seed_from_u64(seed);
            for step in 0..600 {
                pair.act(&mut rng);
                let longest = if rng.random_ratio(1, 100) { 300_000 } else { [3, 40, 3000][rng.random_range(0..3)] };
                pair.wait(rng.random_range(1..longest));
                pair.compare(
                    rng.random_ratio(1, 3),
                    &format!("timer at {:#x}, seed {seed}, step {step}", subject.addresses[0]),
                );
                settings.insert((pair.model.tccra & 3, pair.model.tccrb & 0x1f));
            }
        }
        assert_eq!(settings.len(), if subject.wide { 16 } else { 8 } * 8, "every mode with every clock");
    }
}
