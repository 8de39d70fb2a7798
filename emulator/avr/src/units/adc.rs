//! The analog-to-digital converter (section 24). It is ideal: no noise, offset or settling time.

use super::{Context, Reading, Register, Signal, Unit, UnitSpec, bit_if};
use crate::clock::{ClockSource, NEVER};
use crate::pins::Pin;
use crate::units::system::SleepMode;

// ADCSRA.
const ADEN: u8 = 1 << 7;
const ADSC: u8 = 1 << 6;
const ADATE: u8 = 1 << 5;
const ADIF: u8 = 1 << 4;
const ADIE: u8 = 1 << 3;
// ADCSRB.
const ACME: u8 = 1 << 6;
// ADMUX.
const ADLAR: u8 = 1 << 5;

pub(crate) const SUPPLY_MICROVOLTS: u32 = 5_000_000;
pub(crate) const BANDGAP_MICROVOLTS: u32 = 1_100_000;
/// The synchroniser of a trigger takes this many CPU cycles (section 24.4).
const TRIGGER_DELAY: u64 = 3;

/// What a setting of the multiplexer measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Pin(Pin),
    Difference { plus: Pin, minus: Pin, gain: u8 },
    Microvolts(u32),
    Reserved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    Aref,
    Microvolts(u32),
}

#[derive(Debug)]
pub(crate) struct AdcSpec {
    pub vector: u8,
    /// The input for each value of the MUX bits.
    pub input: fn(u8) -> Input,
    /// The bits of ADMUX and of ADCSRB that exist.
    pub admux_bits: u8,
    pub adcsrb_bits: u8,
    /// MUX5 in ADCSRB, or 0.
    pub mux5: u8,
    /// By the value of the REFS bits.
    pub references: [Reference; 4],
    /// The vector whose flag is the trigger, for each value of the ADTS bits from 1 up.
    pub triggers: &'static [u8],
    /// The pins behind the bits of DIDR0 and then of DIDR2.
    pub digital_inputs: &'static [Pin],
}

/// A spec holds a function, which cannot be compared. Each chip has one spec, so its address identifies it.
impl PartialEq for AdcSpec {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for AdcSpec {}

impl UnitSpec for AdcSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Adc {
            spec: self,
            control_a: 0,
            control_b: 0,
            admux: 0,
            didr: [0; 2],
            result: 0,
            locked: false,
            warm: false,
            prescaler_origin: 0,
            conversion: None,
            trigger_level: false,
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        use Register::*;
        let mut registers: Vec<_> = (0x78..).zip([AdcL, AdcH, AdcsrA, AdcsrB, Admux]).collect();
        registers.extend([(0x7e, Didr(0)), (0x7d, Didr(1))].into_iter().take(self.digital_inputs.len().div_ceil(8)));
        registers
    }

    fn clock(&self) -> ClockSource {
        ClockSource::Adc
    }

    fn power_bit(&self) -> Option<u8> {
        Some(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Conversion {
    /// ADMUX and ADCSRB are buffered until the conversion starts (section 24.5).
    starts: u64,
    admux: u8,
    control_b: u8,
    samples: u64,
    sample: Option<u16>,
    ends: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Adc {
    spec: &'static AdcSpec,
    /// ADCSRA without ADSC.
    control_a: u8,
    control_b: u8,
    admux: u8,
    didr: [u8; 2],
    result: u16,
    /// ADCL was read and ADCH not yet, so new results are lost (section 24.2).
    locked: bool,
    /// The first, longer conversion is over.
    warm: bool,
    prescaler_origin: u64,
    conversion: Option<Conversion>,
    trigger_level: bool,
}

impl Adc {
    fn divider(&self) -> u64 {
        1 << (self.control_a & 7).max(1)
    }

    /// Table 24-1, in half cycles of the ADC clock.
    fn start(&mut self, starts: u64, triggered: bool) {
        let (to_sample, to_end) = match (self.warm, triggered) {
            (false, _) => (27, 50),
            (true, false) => (3, 26),
            (true, true) => (4, 27),
        };
        let after = |halves: u64| starts + halves * self.divider() / 2;
        let (samples, ends) = (after(to_sample), after(to_end));
        self.conversion =
            Some(Conversion { starts, admux: self.admux, control_b: self.control_b, samples, sample: None, ends });
        self.warm = true;
    }

    /// Starts at the next rising edge of the ADC clock, if the ADC is on and idle.
    fn start_single(&mut self, now: u64) {
        if self.control_a & ADEN != 0 && self.conversion.is_none() {
            let edge = (now + 1 - self.prescaler_origin).next_multiple_of(self.divider());
            self.start(self.prescaler_origin + edge, false);
        }
    }

    fn trigger_select(&self) -> Option<u8> {
        (self.control_a & ADATE != 0).then_some(self.control_b & 0x0f & !self.spec.mux5)
    }

    fn trigger_vector(&self) -> Option<u8> {
        self.spec.triggers.get(usize::from(self.trigger_select()?).checked_sub(1)?).copied()
    }

    fn input(&self, mux: u8, control_b: u8) -> Input {
        (self.spec.input)(mux | bit_if(control_b & self.spec.mux5 != 0, 0x20))
    }

    /// Table 23-1.
    fn lent_to_comparator(&self) -> Option<Pin> {
        match self.input(self.admux & 7, self.control_b) {
            Input::Pin(pin) if self.control_b & ACME != 0 && self.control_a & ADEN == 0 => Some(pin),
            _ => None,
        }
    }

    fn measure(&self, conversion: &Conversion, cx: &mut Context) -> u16 {
        let reference = match self.spec.references[usize::from(conversion.admux >> 6)] {
            // Sketches that forget to select a reference work in Wokwi, so an unwired AREF is the supply.
            Reference::Aref => cx.outside.microvolts(Pin::AREF).unwrap_or(SUPPLY_MICROVOLTS),
            Reference::Microvolts(microvolts) => microvolts,
        };
        let mut sample = |pin: Pin| cx.outside.microvolts(pin).unwrap_or_else(|| cx.outside.stray_microvolts());
        let microvolts = match self.input(conversion.admux & 0x1f, conversion.control_b) {
            Input::Pin(pin) => sample(pin),
            Input::Difference { plus, minus, .. } if plus == minus => 0,
            // In two's complement (ATmega2560 datasheet, section 26.7).
            Input::Difference { plus, minus, gain } => {
                let amplified = (i64::from(sample(plus)) - i64::from(sample(minus))) * i64::from(gain) * 512;
                return amplified.div_euclid(reference.max(1).into()).clamp(-512, 511) as u16 & 0x3ff;
            }
            Input::Microvolts(microvolts) => microvolts,
            Input::Reserved => {
                cx.not_modelled("a reserved ADC channel");
                0
            }
        };
        (u64::from(microvolts) * 1024 / u64::from(reference.max(1))).min(1023) as u16
    }

    fn write_control(&mut self, value: u8, now: u64) {
        if value & !self.control_a & ADEN != 0 {
            (self.prescaler_origin, self.warm) = (now, false);
        }
        self.control_a = value & !(ADSC | ADIF) | self.control_a & ADIF & !value;
        if value & ADEN == 0 {
            self.conversion = None;
        } else if value & ADSC != 0 {
            self.start_single(now);
        }
    }

    fn publish(&self, cx: &mut Context) {
        cx.request_interrupt(self.spec.vector, self.control_a & (ADIF | ADIE) == ADIF | ADIE);
    }
}

impl Unit for Adc {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        let [low, high] = (self.result << if self.admux & ADLAR != 0 { 6 } else { 0 }).to_le_bytes();
        match register {
            Register::AdcL => Reading::setting(low).with_side_effect(!self.locked),
            Register::AdcH => Reading::setting(high).with_side_effect(self.locked),
            Register::AdcsrA => Reading::status(self.control_a | bit_if(self.conversion.is_some(), ADSC)),
            Register::AdcsrB => Reading::setting(self.control_b),
            Register::Didr(index) => Reading::setting(self.didr[usize::from(index)]),
            _ => Reading::setting(self.admux),
        }
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        let reading = self.peek(register, cx);
        self.locked ^= reading.has_side_effect;
        reading.value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        let (trigger, lent) = (self.trigger_vector(), self.lent_to_comparator());
        match register {
            Register::AdcsrA => self.write_control(value, cx.now),
            Register::AdcsrB => self.control_b = value & self.spec.adcsrb_bits,
            Register::Admux => self.admux = value & self.spec.admux_bits,
            Register::Didr(index) => {
                let pins = self.spec.digital_inputs.iter().skip(8 * usize::from(index)).take(8);
                self.didr[usize::from(index)] = value & (0xff_u16 >> (8 - pins.len())) as u8;
                pins.enumerate().for_each(|(bit, &pin)| cx.chip.ports.disable_input(pin, value >> bit & 1 != 0));
            }
            _ => {}
        }
        if let Some(conversion) = self.conversion.as_mut().filter(|conversion| cx.now <= conversion.starts) {
            (conversion.admux, conversion.control_b) = (self.admux, self.control_b);
        }
        if self.lent_to_comparator() != lent {
            cx.emit(Signal::ComparatorInput(self.lent_to_comparator()));
        }
        if self.trigger_vector() != trigger {
            // Switching from a clear flag to a set one is an edge, but turning ADATE on is not (section 24.9.4).
            self.trigger_level |= trigger.is_none() && register == Register::AdcsrA;
            self.trigger_level &= self.trigger_vector().is_some();
            cx.emit(Signal::TriggerSelected(self.trigger_vector()));
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.conversion.map_or(NEVER, |it| if it.sample.is_none() { it.samples } else { it.ends })
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        let Some(conversion) = self.conversion.take() else { return };
        let Some(sample) = conversion.sample else {
            self.conversion = Some(Conversion { sample: Some(self.measure(&conversion, cx)), ..conversion });
            return;
        };
        if !self.locked {
            self.result = sample;
        }
        self.control_a |= ADIF;
        if self.trigger_select() == Some(0) {
            self.start(cx.now, false);
        }
        self.publish(cx);
    }

    fn acknowledge(&mut self, _: u8, cx: &mut Context) {
        self.control_a &= !ADIF;
        self.publish(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        match signal {
            Signal::Trigger(level) => {
                let rose = level && !self.trigger_level;
                self.trigger_level = level;
                if rose && self.control_a & ADEN != 0 && self.conversion.is_none() {
                    self.prescaler_origin = cx.now;
                    self.start(cx.now + TRIGGER_DELAY, true);
                }
            }
            // Entering either of these sleep modes starts a conversion (sections 10.3 and 10.4).
            Signal::ClocksChanged => {
                if matches!(cx.chip.system.sleeping, Some(SleepMode::Idle | SleepMode::NoiseReduction)) {
                    self.start_single(cx.now);
                }
            }
            _ => {}
        }
    }
}
