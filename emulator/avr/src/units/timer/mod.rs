//! The 8-bit and 16-bit timers (sections 15 to 18).
//!
//! A timer is computed from the clock when it is looked at. It has a deadline only for a match that raises an
//! enabled interrupt, triggers the ADC or moves a pin.

mod counter;
pub(crate) mod fast;
mod mode;

use std::collections::VecDeque;

use counter::{Counter, ICF, OCFA, TOGGLE, TOV};
use mode::{Top, WaveformMode};

use super::{Context, Ramp, Reading, Register, Signal, TriggerTap, Unit, UnitSpec};
use crate::clock::{ClockSource, NEVER};
use crate::pins::{Override, Owner, Pin};

const ICNC: u8 = 1 << 7;
const ICES: u8 = 1 << 6;
const AS2: u8 = 1 << 5;
/// The address of TCCR1A, on every chip.
const TIMER_1: u16 = 0x80;

/// Cycles from an edge on Tn or ICPn to its effect: the synchroniser and the edge detector (section 17.3).
const EDGE_DELAY: u64 = 3;
/// The noise canceller wants this many equal samples, and delays a capture by as many (section 16.6.2).
const NOISE_SAMPLES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimerKind {
    /// Eight bits, on the shared prescaler.
    Narrow { clock_pin: Pin },
    /// Sixteen bits, on the shared prescaler, with input capture.
    Wide { clock_pin: Pin, capture_pin: Pin },
    /// Timer 2: eight bits, with a prescaler of its own and ASSR.
    Asynchronous,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TimerSpec {
    pub kind: TimerKind,
    /// The address of TCCRnA.
    pub base: u16,
    pub timsk: u16,
    pub tifr: u16,
    /// The first of its vectors, which go: capture if it has that, each compare channel, overflow.
    pub first_vector: u8,
    /// OCnA, OCnB and perhaps OCnC.
    pub outputs: &'static [Pin],
    pub power_bit: u8,
}

impl TimerSpec {
    fn is_wide(&self) -> bool {
        matches!(self.kind, TimerKind::Wide { .. })
    }

    /// Each flag with its vector.
    fn interrupts(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        let compares = (0..self.outputs.len()).map(|channel| OCFA << channel);
        self.is_wide().then_some(ICF).into_iter().chain(compares).chain([TOV]).zip(self.first_vector..)
    }

    fn flag_of(&self, vector: u8) -> u8 {
        self.interrupts().find(|&(_, own)| own == vector).map_or(0, |(flag, _)| flag)
    }
}

impl UnitSpec for TimerSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Timer {
            spec: self,
            counter: Counter::new(if self.is_wide() { 0xffff } else { 0xff }, self.outputs.len()),
            control_a: 0,
            control_b: 0,
            enabled: 0,
            temp: 0,
            assr: 0,
            prescaler_origin: 0,
            prescaler_held: false,
            powered: true,
            shift: None,
            synced: 0,
            edges: VecDeque::new(),
            comparator: None,
            trigger: TriggerTap::default(),
            deadline: NEVER,
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        use Register::*;
        let mut registers = vec![(self.base, TccrA), (self.base + 1, TccrB), (self.timsk, Timsk), (self.tifr, Tifr)];
        let channels = 0..self.outputs.len() as u8;
        if self.is_wide() {
            registers.push((self.base + 2, TccrC));
            let compares = channels.flat_map(|channel| [OcrL(channel), OcrH(channel)]);
            registers.extend((self.base + 4..).zip([TcntL, TcntH, IcrL, IcrH].into_iter().chain(compares)));
        } else {
            registers.extend((self.base + 2..).zip([TcntL].into_iter().chain(channels.map(OcrL))));
        }
        if self.kind == TimerKind::Asynchronous {
            registers.push((self.base + 6, Assr));
        }
        registers
    }

    fn clock(&self) -> ClockSource {
        if self.kind == TimerKind::Asynchronous { ClockSource::Timer2 } else { ClockSource::Io }
    }

    // No `power_bit`: PRR stops the counter but not its prescaler, so the timer sees to that itself.
}

/// An edge on its way through the synchroniser. Of two that arrive together, the clock acts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Clock,
    Capture { selected: bool },
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Timer {
    spec: &'static TimerSpec,
    counter: Counter,
    control_a: u8,
    control_b: u8,
    /// TIMSKn.
    enabled: u8,
    /// The high byte of every 16-bit access (section 16.3).
    temp: u8,
    assr: u8,
    prescaler_origin: u64,
    prescaler_held: bool,
    powered: bool,
    /// The counter ticks every `1 << shift` cycles, if it runs from the prescaler.
    shift: Option<u8>,
    /// The cycle up to which `counter` is true.
    synced: u64,
    /// In order of the cycle at which each takes effect.
    edges: VecDeque<(u64, Edge)>,
    /// The analog comparator's output, while that is the source of captures.
    comparator: Option<bool>,
    trigger: TriggerTap,
    deadline: u64,
}

impl Timer {
    fn sync(&mut self, now: u64) {
        while let Some((at, edge)) = self.edges.pop_front_if(|(at, _)| *at <= now) {
            self.count_until(at);
            match edge {
                Edge::Clock => self.counter.advance(1),
                Edge::Capture { selected } if selected && self.counter.mode.top != Top::Capture => {
                    self.counter.capture = self.counter.count;
                    self.counter.flags |= ICF;
                }
                Edge::Capture { .. } => {}
            }
        }
        self.count_until(now);
    }

    fn count_until(&mut self, now: u64) {
        if let Some(shift) = self.shift {
            let ticks = |cycle: u64| (cycle - self.prescaler_origin) >> shift;
            if ticks(now) != ticks(self.synced) {
                self.counter.advance(ticks(now) - ticks(self.synced));
            }
        }
        self.synced = now;
    }

    /// The cycle of the `ticks`th timer clock from now.
    fn cycle_of(&self, ticks: u64) -> u64 {
        let origin = self.prescaler_origin;
        self.shift.map_or(NEVER, |shift| origin + ((((self.synced - origin) >> shift) + ticks) << shift))
    }

    fn next_edge(&self) -> u64 {
        self.edges.front().map_or(NEVER, |&(at, _)| at)
    }

    /// How the low byte of the count goes on, until it wraps or the counter does more than count.
    fn ramp(&self) -> Option<Ramp> {
        let (low, down) = (self.counter.count as u8, self.counter.down);
        let steps = self.counter.calm_ticks().min(if down { low } else { !low }.into());
        let until = self.cycle_of(u64::from(steps) + 1).min(self.next_edge());
        Some(Ramp { first_step: self.cycle_of(1), shift: self.shift?, down, until })
    }

    /// The pin that clocks the counter, and the level that its counted edge goes to.
    fn external_clock(&self) -> Option<(Pin, bool)> {
        match self.spec.kind {
            TimerKind::Narrow { clock_pin } | TimerKind::Wide { clock_pin, .. }
                if self.control_b & 6 == 6 && self.powered =>
            {
                Some((clock_pin, self.control_b & 1 != 0))
            }
            _ => None,
        }
    }

    fn capture_pin(&self) -> Option<Pin> {
        match self.spec.kind {
            TimerKind::Wide { capture_pin, .. } if self.powered && self.comparator.is_none() => Some(capture_pin),
            _ => None,
        }
    }

    fn configure(&mut self, cx: &mut Context) {
        let wgm = self.control_a & 3 | self.control_b >> 1 & 0x0c;
        let (mode, control_a) = (WaveformMode::select(wgm, self.spec.is_wide()), self.control_a);
        self.counter.configure(mode, |channel| {
            let action = control_a >> (6 - 2 * channel) & 3;
            let may_toggle = !mode.is_pwm() || (channel == 0 && mode.toggles_a);
            (if action == TOGGLE && !may_toggle { 0 } else { action }, mode.is_pwm())
        });
        let shifts: &[u8] =
            if self.spec.kind == TimerKind::Asynchronous { &[0, 3, 5, 6, 7, 8, 10] } else { &[0, 3, 6, 8, 10] };
        let running = self.powered && !self.prescaler_held && self.assr & AS2 == 0;
        self.shift = shifts.get(usize::from(self.control_b & 7).wrapping_sub(1)).copied().filter(|_| running);
        let pins = [self.external_clock().map(|(pin, _)| pin), self.capture_pin()];
        *cx.watched = pins.iter().flatten().fold(0, |set, pin| set | pin.mask());
        self.drive_pins(cx, true);
    }

    fn drive_pins(&self, cx: &mut Context, release_others: bool) {
        let owners = [Owner::Timer, Owner::Timer, Owner::Modulator];
        for ((channel, &pin), owner) in self.counter.channels().iter().zip(self.spec.outputs).zip(owners) {
            if channel.action != 0 {
                cx.chip.ports.set_override(pin, owner, Override::level(channel.output));
            } else if release_others {
                cx.chip.ports.set_override(pin, owner, Override::NONE);
            }
        }
    }

    fn capture_edge(&mut self, high: bool, now: u64) {
        let cancelling = self.control_b & ICNC != 0;
        let at = now + EDGE_DELAY + if cancelling { NOISE_SAMPLES } else { 0 };
        let spike = |&(earlier, edge): &(u64, Edge)| edge != Edge::Clock && earlier + NOISE_SAMPLES > at;
        match self.edges.iter().rposition(spike) {
            Some(index) if cancelling => drop(self.edges.remove(index)),
            _ => self.queue(at, Edge::Capture { selected: high == (self.control_b & ICES != 0) }),
        }
    }

    fn queue(&mut self, at: u64, edge: Edge) {
        self.edges.insert(self.edges.partition_point(|&other| other <= (at, edge)), (at, edge));
    }

    /// Shows the synced counter to the rest of the chip, and finds the next deadline.
    fn publish(&mut self, cx: &mut Context) {
        for (flag, vector) in self.spec.interrupts() {
            cx.request_interrupt(vector, self.counter.flags & self.enabled & flag != 0);
        }
        self.trigger.update(self.counter.flags, cx);
        self.drive_pins(cx, false);
        let awaited = self.enabled | self.trigger.flag;
        self.deadline = self.counter.ticks_to_event(awaited).map_or(NEVER, |ticks| self.cycle_of(ticks));
        if awaited & ICF != 0 || self.edges.iter().any(|&(_, edge)| edge == Edge::Clock) {
            self.deadline = self.deadline.min(self.next_edge());
        }
    }

    /// The register's value, and the high byte that reading it puts in TEMP. The counter must be synced.
    fn value(&self, register: Register) -> (u8, Option<u8>) {
        let latch = |word: u16| (word as u8, self.spec.is_wide().then_some((word >> 8) as u8));
        let compare = |channel: u8| self.counter.channels()[usize::from(channel)].buffer.to_le_bytes();
        match register {
            Register::TcntL => latch(self.counter.count),
            Register::IcrL => latch(self.counter.capture),
            Register::TcntH | Register::IcrH => (self.temp, None),
            Register::OcrL(channel) => (compare(channel)[0], None),
            Register::OcrH(channel) => (compare(channel)[1], None),
            Register::TccrA => (self.control_a, None),
            Register::TccrB => (self.control_b, None),
            Register::Timsk => (self.enabled, None),
            Register::Tifr => (self.counter.flags, None),
            Register::Assr => (self.assr, None),
            _ => (0, None),
        }
    }
}

impl Unit for Timer {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        let (value, latched) = self.value(register);
        let reading = Reading::status(value).with_side_effect(latched.is_some_and(|high| high != self.temp));
        match register {
            Register::TcntL => Reading { ramp: self.ramp(), ..reading.until(self.cycle_of(1).min(self.next_edge())) },
            Register::IcrL => reading.until(self.next_edge()),
            Register::Tifr => {
                reading.until(self.cycle_of(u64::from(self.counter.calm_ticks()) + 1).min(self.next_edge()))
            }
            Register::TccrA | Register::TccrB | Register::TccrC | Register::Timsk => Reading::setting(value),
            Register::OcrL(_) if !self.spec.is_wide() => Reading::setting(value),
            _ => reading,
        }
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        self.sync(cx.now);
        let (value, latched) = self.value(register);
        self.temp = latched.unwrap_or(self.temp);
        value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        let wide = self.spec.is_wide();
        let unchanged = matches!(register, Register::TccrA | Register::TccrB) && self.value(register).0 == value;
        if unchanged || !self.powered {
            return;
        }
        self.sync(cx.now);
        let word = u16::from_le_bytes([value, self.temp]);
        match register {
            Register::TccrA => {
                self.control_a = value & if self.spec.outputs.len() == 3 { 0xff } else { 0xf3 };
                self.configure(cx);
            }
            Register::TccrB => {
                self.control_b = value & if wide { 0xdf } else { 0x0f };
                self.configure(cx);
                self.counter.force(|channel| !wide && value & 0x80 >> channel != 0);
            }
            Register::TccrC => self.counter.force(|channel| value & 0x80 >> channel != 0),
            Register::TcntH | Register::IcrH | Register::OcrH(_) => self.temp = value,
            Register::TcntL => (self.counter.count, self.counter.blocked) = (word, true),
            // ICRn can be written only while it is TOP (section 16.6).
            Register::IcrL if self.counter.mode.top == Top::Capture => self.counter.capture = word,
            Register::OcrL(channel) => self.counter.set_compare(channel, word),
            Register::Timsk => self.enabled = self.spec.interrupts().fold(0, |bits, (flag, _)| bits | value & flag),
            Register::Tifr => self.counter.flags &= !value,
            Register::Assr => {
                self.assr = value & 0x60;
                if value & AS2 != 0 {
                    cx.not_modelled("timer 2 on a watch crystal (AS2)");
                }
                self.configure(cx);
            }
            _ => {}
        }
        self.publish(cx);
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
        self.counter.flags &= !self.spec.flag_of(vector);
        self.publish(cx);
    }

    fn pins_changed(&mut self, flipped: u128, cx: &mut Context) {
        if !cx.chip.system.runs(self.spec.clock()) {
            return;
        }
        self.sync(cx.now);
        let clocked = self
            .external_clock()
            .is_some_and(|(pin, level)| flipped & pin.mask() != 0 && cx.chip.ports.is_high(pin) == level);
        if clocked {
            self.queue(cx.now + EDGE_DELAY, Edge::Clock);
        }
        if let Some(pin) = self.capture_pin().filter(|pin| flipped & pin.mask() != 0) {
            self.capture_edge(cx.chip.ports.is_high(pin), cx.now);
        }
        if clocked || (self.enabled | self.trigger.flag) & ICF != 0 {
            self.deadline = self.deadline.min(self.next_edge());
        }
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        if signal == Signal::Wdr {
            return;
        }
        self.sync(cx.now);
        match signal {
            Signal::ComparatorCapture(level) if self.spec.base == TIMER_1 => {
                if let (Some(_), Some(high)) = (std::mem::replace(&mut self.comparator, level), level)
                    && self.powered
                    && cx.chip.system.runs(self.spec.clock())
                {
                    self.capture_edge(high, cx.now);
                }
            }
            Signal::PrescalerReset { timer2, held } if timer2 == (self.spec.kind == TimerKind::Asynchronous) => {
                (self.prescaler_origin, self.prescaler_held) = (cx.now, held);
            }
            Signal::TriggerSelected(vector) => {
                self.trigger = TriggerTap::on(vector.map_or(0, |v| self.spec.flag_of(v)))
            }
            Signal::ClocksChanged => self.powered = cx.chip.system.is_powered(self.spec.power_bit),
            _ => return,
        }
        self.configure(cx);
        self.publish(cx);
    }
}
