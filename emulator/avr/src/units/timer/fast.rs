//! Timer 4 of the ATmega32U4: ten bits, and fast enough to run from the PLL (its datasheet, section 15).
//!
//! From the PLL it can tick several times in one oscillator cycle, so its pins move at the end of that cycle.

use super::counter::{Counter, OCFA, TOGGLE, TOV};
use super::mode::{Shape, Top, WaveformMode};
use crate::clock::NEVER;
use crate::pins::{Override, Owner, Pin};
use crate::units::pll::TIMER_CYCLES;
use crate::units::{Context, Reading, Register, Signal, TriggerTap, Unit, UnitSpec, bit_if};

/// The counter's channels are A, B, D and then C, which is TOP and has no pin.
const C: u8 = 3;
const AT_TOP: u8 = OCFA << C;
/// Each flag of the counter with its bit in TIFR4 and TIMSK4, in the order of their vectors.
const FLAGS: [(u8, u8); 4] = [(OCFA, 1 << 6), (OCFA << 1, 1 << 5), (OCFA << 2, 1 << 7), (TOV, 1 << 2)];
const FIRST_VECTOR: u8 = 38;
const POWER_BIT: u8 = 12;
/// OC4x and its complement.
const PINS: [[&str; 2]; 3] = [["PC7", "PC6"], ["PB6", "PB5"], ["PD7", "PD6"]];
// TCCR4B.
const PWM4X: u8 = 1 << 7;
const PSR4: u8 = 1 << 6;
const NON_INVERTING: u8 = 2;

#[derive(Debug)]
pub(crate) struct FastTimerSpec;

impl UnitSpec for FastTimerSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        let mut counter = Counter::new(0x3ff, 4);
        counter.configure(WaveformMode { shape: Shape::Plain, top: Top::Compare(C), toggles_a: false }, |_| (0, false));
        counter.set_compare(C, 0xff);
        Box::new(FastTimer {
            counter,
            control: [0; 5],
            high: 0,
            dead_time: 0,
            enabled: 0,
            pll_clocks: None,
            rate: 0,
            origin: 0,
            synced: 0,
            trigger: TriggerTap::default(),
            deadline: NEVER,
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        use Register::*;
        let control = (0xbe..).zip([TcntL, TcntH, TccrA, TccrB, TccrC, TccrD, TccrE]);
        let compare = (0xcf..).zip([OcrL(0), OcrL(1), OcrL(C), OcrL(2)]);
        control.chain(compare).chain([(0xd4, DeadTime), (0x72, Timsk), (0x39, Tifr)]).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct FastTimer {
    counter: Counter,
    /// TCCR4A to TCCR4E. The COM bits that TCCR4C shadows are kept in TCCR4A alone.
    control: [u8; 5],
    /// TC4H, the upper bits of every 10-bit access.
    high: u8,
    dead_time: u8,
    /// TIMSK4.
    enabled: u8,
    pll_clocks: Option<u64>,
    /// Clocks into the prescaler in [`TIMER_CYCLES`] system cycles, since the cycle `origin`.
    rate: u64,
    origin: u64,
    synced: u64,
    trigger: TriggerTap,
    deadline: u64,
}

/// The counter's flags for bits of TIFR4.
fn counter_flags(bits: u8) -> u8 {
    FLAGS.iter().map(|&(flag, bit)| bit_if(bits & bit != 0, flag)).sum()
}

impl FastTimer {
    /// The COM4x bits of a channel, and its PWM4x bit.
    fn setting(&self, channel: usize) -> (u8, bool) {
        let [a, _, c, ..] = self.control;
        [(a >> 6, a & 2 != 0), (a >> 4 & 3, a & 1 != 0), (c >> 2 & 3, c & 1 != 0), (0, (a & 3 | c & 1) != 0)][channel]
    }

    /// Table 15-15 divides by powers of two up to 16384.
    fn shift(&self) -> Option<u8> {
        (self.control[1] & 0x0f).checked_sub(1).filter(|_| self.rate != 0)
    }

    fn ticks_at(&self, cycle: u64, shift: u8) -> u64 {
        ((cycle - self.origin) * self.rate / TIMER_CYCLES) >> shift
    }

    fn cycle_of(&self, ticks: u64) -> u64 {
        let clocks = |shift: u8| (self.ticks_at(self.synced, shift) + ticks) << shift;
        self.shift().map_or(NEVER, |shift| self.origin + (clocks(shift) * TIMER_CYCLES).div_ceil(self.rate))
    }

    fn sync(&mut self, now: u64) {
        if let Some(shift) = self.shift() {
            self.counter.advance(self.ticks_at(now, shift) - self.ticks_at(self.synced, shift));
        }
        // Unlike the other timers, this one overflows at TOP in its normal mode too (table 15-19).
        self.counter.flags = self.counter.flags & !AT_TOP | bit_if(self.counter.flags & self.top_flag() != 0, TOV);
        self.synced = now;
    }

    fn top_flag(&self) -> u8 {
        bit_if(!self.counter.mode.is_pwm(), AT_TOP)
    }

    fn next_rise(&self, flags: u8) -> u64 {
        let awaited = flags | bit_if(flags & !self.counter.flags & TOV != 0, self.top_flag());
        self.counter.ticks_to_event(awaited).map_or(NEVER, |ticks| self.cycle_of(ticks))
    }

    fn flag_register(&self) -> u8 {
        FLAGS.iter().map(|&(flag, bit)| bit_if(self.counter.flags & flag != 0, bit)).sum()
    }

    fn publish(&mut self, cx: &mut Context) {
        let settings = [0, 1, 2, 3].map(|channel| self.setting(channel));
        let shape = match (settings[usize::from(C)].1, self.control[3] & 1 != 0) {
            (false, _) => Shape::Plain,
            (true, false) => Shape::FastPwm,
            (true, true) => Shape::PhaseAndFrequencyCorrect,
        };
        self.counter.configure(WaveformMode { shape, ..self.counter.mode }, |channel| match settings[channel] {
            (TOGGLE, true) => (NON_INVERTING, true),
            setting => setting,
        });
        for ((channel, (action, pwm)), pins) in self.counter.channels().iter().zip(settings).zip(PINS) {
            // In a PWM mode, COM4x = 1 also drives the complement (table 15-7).
            let inverted = pwm && self.control[1] & PWM4X != 0;
            let levels = [(action != 0, channel.output), (pwm && action == TOGGLE, !channel.output)];
            for (pin, (driven, level)) in pins.into_iter().zip(levels) {
                let hold = if driven { Override::level(level != inverted) } else { Override::NONE };
                cx.chip.ports.set_override(Pin::named(pin), Owner::FastTimer, hold);
            }
        }
        for ((_, bit), vector) in FLAGS.into_iter().zip(FIRST_VECTOR..) {
            cx.request_interrupt(vector, self.flag_register() & self.enabled & bit != 0);
        }
        self.trigger.update(self.counter.flags, cx);
        self.deadline = self.next_rise(counter_flags(self.enabled) | self.trigger.flag);
    }

    /// The register's value, and what reading it leaves in TC4H. The counter must be synced.
    fn value(&self, register: Register) -> (u8, u8) {
        let wide = |word: u16| (word as u8, (word >> 8) as u8);
        let narrow = |value: u8| (value, self.high);
        match register {
            Register::TcntL => wide(self.counter.count),
            Register::OcrL(channel) => wide(self.counter.channels()[usize::from(channel)].buffer),
            Register::TcntH => narrow(self.high),
            Register::TccrA => narrow(self.control[0]),
            Register::TccrB => narrow(self.control[1]),
            Register::TccrC => narrow(self.control[0] & 0xf0 | self.control[2]),
            Register::TccrD => narrow(self.control[3]),
            Register::TccrE => narrow(self.control[4]),
            Register::Timsk => narrow(self.enabled),
            Register::Tifr => narrow(self.flag_register()),
            _ => narrow(self.dead_time),
        }
    }

    fn report_missing_features(&self, cx: &mut Context) {
        let [.., d, e] = self.control;
        let features = [
            (d & 0x02, "the PWM6 mode of timer 4"),
            (d & 0x40, "the fault protection of timer 4"),
            (e & 0x80, "the update lock of timer 4"),
            (e & 0x40, "the enhanced compare mode of timer 4"),
            (self.dead_time, "the dead time generator of timer 4"),
        ];
        features.into_iter().filter(|&(bits, _)| bits != 0).for_each(|(_, feature)| cx.not_modelled(feature));
    }
}

impl Unit for FastTimer {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        let (value, high) = self.value(register);
        let reading = Reading::status(value).with_side_effect(high != self.high);
        match register {
            Register::TcntL => reading.until(self.cycle_of(1)),
            Register::Tifr => reading.until(self.next_rise(counter_flags(0xff))),
            Register::TccrA | Register::TccrB | Register::TccrC | Register::Timsk => Reading::setting(value),
            _ => reading,
        }
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        self.sync(cx.now);
        let (value, high) = self.value(register);
        self.high = high;
        value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        if !cx.chip.system.is_powered(POWER_BIT) {
            return;
        }
        self.sync(cx.now);
        let (word, mut strobes) = (u16::from_le_bytes([value, self.high & 3]), [false; 4]);
        match register {
            Register::TcntL => (self.counter.count, self.counter.blocked) = (word, true),
            // A TOP below 3 is raised to 3 (section 15.12.9).
            Register::OcrL(channel) => self.counter.set_compare(channel, if channel == C { word.max(3) } else { word }),
            Register::TcntH => self.high = value & 7,
            Register::TccrA => {
                (self.control[0], strobes[0], strobes[1]) = (value & 0xf3, value & 8 != 0, value & 4 != 0)
            }
            Register::TccrB => {
                self.control[1] = value & !PSR4;
                self.origin = if value & PSR4 != 0 { cx.now } else { self.origin };
            }
            Register::TccrC => {
                (self.control[0], self.control[2]) = (value & 0xf0 | self.control[0] & 3, value & 0x0d);
                strobes[2] = value & 2 != 0;
            }
            Register::TccrD => self.control[3] = value & !0x04,
            Register::TccrE => self.control[4] = value,
            Register::Timsk => self.enabled = value & 0xe4,
            Register::Tifr => self.counter.flags &= !counter_flags(value),
            _ => self.dead_time = value,
        }
        self.publish(cx);
        if strobes.contains(&true) {
            self.counter.force(|channel| strobes[channel]);
            self.publish(cx);
        }
        self.report_missing_features(cx);
    }

    fn deadline(&self) -> u64 {
        self.deadline
    }

    fn catch_up(&mut self, now: u64) {
        self.sync(now);
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        self.sync(cx.now);
        self.publish(cx);
    }

    fn acknowledge(&mut self, vector: u8, cx: &mut Context) {
        self.sync(cx.now);
        self.counter.flags &= !FLAGS[usize::from(vector - FIRST_VECTOR)].0;
        self.publish(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        match signal {
            Signal::Pll(output) => self.pll_clocks = output.timer_clocks,
            Signal::TriggerSelected(vector) => {
                let flag = vector.and_then(|vector| FLAGS.get(usize::from(vector.checked_sub(FIRST_VECTOR)?)));
                self.trigger = TriggerTap::on(flag.map_or(0, |&(flag, _)| flag));
            }
            Signal::ClocksChanged => {}
            _ => return,
        }
        self.sync(cx.now);
        let rate = self.pll_clocks.map_or(TIMER_CYCLES, |clocks| clocks * cx.chip.system.period());
        let rate = if cx.chip.system.is_powered(POWER_BIT) { rate } else { 0 };
        if rate != self.rate {
            (self.rate, self.origin) = (rate, cx.now);
        }
        self.publish(cx);
    }
}
