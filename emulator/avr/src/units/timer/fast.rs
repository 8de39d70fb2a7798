//! Timer 4 of the ATmega32U4: ten bits, and fast enough to run from the PLL (its datasheet, section 15).
//!
//! From the PLL it can tick several times in one oscillator cycle, so its pins move at the end of that cycle.

use super::counter::{ChannelSetting, Counter, DISCONNECTED, NON_INVERTING, OCFA, RegisterRead, TOGGLE, TOV};
use super::mode::{Shape, Top, WaveformMode};
use crate::clock::NEVER;
use crate::pins::{Override, OverrideOwner, Pin};
use crate::units::pll::TIMER_CYCLES;
use crate::units::{AdcTrigger, Context, Reading, Register, Signal, Unit, UnitSpec, bit_if};

// The counter's channels. C is TOP, and has no pin.
const CHANNEL_A: u8 = 0;
const CHANNEL_B: u8 = 1;
const CHANNEL_D: u8 = 2;
const CHANNEL_C: u8 = 3;
/// The counter's flag for a match with OCR4C, which is TOP.
const AT_TOP: u8 = OCFA << CHANNEL_C;

// TCCR4A.
const FOC4A: u8 = 1 << 3;
const FOC4B: u8 = 1 << 2;
const PWM4A: u8 = 1 << 1;
const PWM4B: u8 = 1 << 0;
/// COM4A and COM4B, which TCCR4C shadows.
const COM4A_COM4B: u8 = 0xf0;
// TCCR4B.
const PWM4X: u8 = 1 << 7;
const PSR4: u8 = 1 << 6;
const CS4: u8 = 0x0f;
// TCCR4C.
const COM4D: u8 = 3 << 2;
const FOC4D: u8 = 1 << 1;
const PWM4D: u8 = 1 << 0;
// TCCR4D.
const FPEN4: u8 = 1 << 6;
const FPF4: u8 = 1 << 2;
const WGM41: u8 = 1 << 1;
const WGM40: u8 = 1 << 0;
// TCCR4E.
const TLOCK4: u8 = 1 << 7;
const ENHC4: u8 = 1 << 6;

const FIRST_VECTOR: u8 = 38;
const POWER_BIT: u8 = 12;

/// One of the timer's interrupts. TIFR4 has its flags in other places than the other timers do.
struct Interrupt {
    /// The flag in [`Counter::flags`].
    counter_flag: u8,
    /// The bit in TIFR4 and TIMSK4.
    register_bit: u8,
}

/// The interrupts, in the order of their vectors.
const INTERRUPTS: [Interrupt; 4] = [
    Interrupt { counter_flag: OCFA << CHANNEL_A, register_bit: 1 << 6 },
    Interrupt { counter_flag: OCFA << CHANNEL_B, register_bit: 1 << 5 },
    Interrupt { counter_flag: OCFA << CHANNEL_D, register_bit: 1 << 7 },
    Interrupt { counter_flag: TOV, register_bit: 1 << 2 },
];

/// The pin OC4x of a channel, and the pin with its complement.
struct OutputPins {
    output: Pin,
    complement: Pin,
}

/// The pins of channels A, B and D.
const OUTPUT_PINS: [OutputPins; 3] = [
    OutputPins { output: Pin::named("PC7"), complement: Pin::named("PC6") },
    OutputPins { output: Pin::named("PB6"), complement: Pin::named("PB5") },
    OutputPins { output: Pin::named("PD7"), complement: Pin::named("PD6") },
];

/// The row of timer 4 in the ATmega32U4's table.
#[derive(Debug)]
pub(crate) struct FastTimerSpec;

impl UnitSpec for FastTimerSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        let mut counter = Counter::new(0x3ff, 4);
        let mode = WaveformMode { shape: Shape::NonPwm, top: Top::Compare(CHANNEL_C), toggles_a: false };
        counter.configure(mode, |_| ChannelSetting::default());
        counter.set_compare(CHANNEL_C, 0xff);
        Box::new(FastTimer {
            counter,
            control_a: 0,
            control_b: 0,
            control_c: 0,
            control_d: 0,
            control_e: 0,
            high: 0,
            dead_time: 0,
            enabled: 0,
            pll_clocks: None,
            rate: 0,
            prescaler_origin: 0,
            synced_at: 0,
            adc_trigger: AdcTrigger::default(),
            deadline: NEVER,
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        use Register::*;
        vec![
            (0xbe, TcntL),
            (0xbf, TcntH),
            (0xc0, TccrA),
            (0xc1, TccrB),
            (0xc2, TccrC),
            (0xc3, TccrD),
            (0xc4, TccrE),
            (0xcf, OcrL(CHANNEL_A)),
            (0xd0, OcrL(CHANNEL_B)),
            (0xd1, OcrL(CHANNEL_C)),
            (0xd2, OcrL(CHANNEL_D)),
            (0xd4, DeadTime),
            (0x72, Timsk),
            (0x39, Tifr),
        ]
    }
}

/// Timer 4. Its times are cycles of the system clock.
#[derive(Clone, Debug, PartialEq, Eq)]
struct FastTimer {
    counter: Counter,
    /// TCCR4A.
    control_a: u8,
    /// TCCR4B.
    control_b: u8,
    /// TCCR4C, without the COM bits that it shadows. Those are kept in TCCR4A alone.
    control_c: u8,
    /// TCCR4D.
    control_d: u8,
    /// TCCR4E.
    control_e: u8,
    /// TC4H, the upper bits of every 10-bit access.
    high: u8,
    /// DT4.
    dead_time: u8,
    /// TIMSK4.
    enabled: u8,
    /// The PLL's clocks in [`TIMER_CYCLES`] oscillator cycles, if the timer runs from the PLL.
    pll_clocks: Option<u64>,
    /// The clocks that go into the prescaler in [`TIMER_CYCLES`] system cycles.
    rate: u64,
    /// The cycle at which the prescaler was last reset, or `rate` last changed.
    prescaler_origin: u64,
    /// The cycle up to which `counter` has been worked out.
    synced_at: u64,
    adc_trigger: AdcTrigger,
    deadline: u64,
}

/// Converts bits of TIFR4 or TIMSK4 to the counter's flags.
fn counter_flags(bits: u8) -> u8 {
    INTERRUPTS.iter().map(|interrupt| bit_if(bits & interrupt.register_bit != 0, interrupt.counter_flag)).sum()
}

/// The counter's flag that has this vector, or 0 if the vector is not this timer's.
fn flag_of(vector: u8) -> u8 {
    let Some(index) = vector.checked_sub(FIRST_VECTOR) else { return 0 };
    INTERRUPTS.get(usize::from(index)).map_or(0, |interrupt| interrupt.counter_flag)
}

impl FastTimer {
    /// The COM4x and PWM4x bits of each channel. TOP is buffered as soon as any channel makes PWM.
    fn channel_settings(&self) -> [ChannelSetting; 4] {
        let a = ChannelSetting { action: self.control_a >> 6, pwm: self.control_a & PWM4A != 0 };
        let b = ChannelSetting { action: self.control_a >> 4 & 3, pwm: self.control_a & PWM4B != 0 };
        let d = ChannelSetting { action: (self.control_c & COM4D) >> 2, pwm: self.control_c & PWM4D != 0 };
        let c = ChannelSetting { action: DISCONNECTED, pwm: a.pwm || b.pwm || d.pwm };
        [a, b, d, c]
    }

    /// The prescaler's divider as a power of two, if the timer runs. It goes up to 16384 (table 15-15).
    fn shift(&self) -> Option<u8> {
        if self.rate == 0 { None } else { (self.control_b & CS4).checked_sub(1) }
    }

    /// The clocks that the prescaler gives from its origin up to `cycle`, when it divides by `1 << shift`.
    fn prescaler_ticks(&self, cycle: u64, shift: u8) -> u64 {
        let input_clocks = (cycle - self.prescaler_origin) * self.rate / TIMER_CYCLES;
        input_clocks >> shift
    }

    /// The cycle of the `ticks`th timer clock after the last sync.
    fn cycle_of(&self, ticks: u64) -> u64 {
        let Some(shift) = self.shift() else { return NEVER };
        let input_clocks = (self.prescaler_ticks(self.synced_at, shift) + ticks) << shift;
        self.prescaler_origin + (input_clocks * TIMER_CYCLES).div_ceil(self.rate)
    }

    /// Brings the counter up to the cycle `now`.
    fn sync(&mut self, now: u64) {
        if let Some(shift) = self.shift() {
            let ticks = self.prescaler_ticks(now, shift) - self.prescaler_ticks(self.synced_at, shift);
            self.counter.advance(ticks);
        }
        if self.counter.flags & self.overflow_cause() != 0 {
            self.counter.flags |= TOV;
        }
        self.counter.flags &= !AT_TOP;
        self.synced_at = now;
    }

    /// The counter's flag that raises TOV, or 0 if the counter raises that itself.
    ///
    /// Unlike the other timers, this one overflows at TOP in its normal mode too (table 15-19).
    fn overflow_cause(&self) -> u8 {
        bit_if(!self.counter.mode.is_pwm(), AT_TOP)
    }

    /// The cycle at which a pin next changes or one of the counter's `flags` rises.
    fn next_event(&self, flags: u8) -> u64 {
        let awaits_overflow = flags & !self.counter.flags & TOV != 0;
        let awaited = flags | bit_if(awaits_overflow, self.overflow_cause());
        self.counter.ticks_to_event(awaited).map_or(NEVER, |ticks| self.cycle_of(ticks))
    }

    /// The value of TIFR4.
    fn flag_register(&self) -> u8 {
        let flags = self.counter.flags;
        INTERRUPTS.iter().map(|interrupt| bit_if(flags & interrupt.counter_flag != 0, interrupt.register_bit)).sum()
    }

    /// Gives the counter the mode that the control registers select.
    fn configure_counter(&mut self, settings: [ChannelSetting; 4]) {
        let shape = if !settings[usize::from(CHANNEL_C)].pwm {
            Shape::NonPwm
        } else if self.control_d & WGM40 == 0 {
            Shape::FastPwm
        } else {
            Shape::PhaseAndFrequencyCorrect
        };
        self.counter.configure(WaveformMode { shape, ..self.counter.mode }, |channel| match settings[channel] {
            ChannelSetting { action: TOGGLE, pwm: true } => ChannelSetting { action: NON_INVERTING, pwm: true },
            setting => setting,
        });
    }

    /// Overrides the pins of the connected channels, and gives the rest back to their ports.
    fn drive_pins(&self, settings: [ChannelSetting; 4], cx: &mut Context) {
        for ((channel, setting), pins) in self.counter.channels().iter().zip(settings).zip(OUTPUT_PINS) {
            let is_inverted = setting.pwm && self.control_b & PWM4X != 0;
            let level = channel.output != is_inverted;
            // In a PWM mode, COM4x = 1 also drives the complement (table 15-7).
            let drives_complement = setting.pwm && setting.action == TOGGLE;
            let output = if setting.action != DISCONNECTED { Override::level(level) } else { Override::NONE };
            let complement = if drives_complement { Override::level(!level) } else { Override::NONE };
            cx.shared.ports.set_override(pins.output, OverrideOwner::FastTimer, output);
            cx.shared.ports.set_override(pins.complement, OverrideOwner::FastTimer, complement);
        }
    }

    /// Puts the control registers into effect, shows the synced counter to the chip, and finds the next deadline.
    fn update_outputs(&mut self, cx: &mut Context) {
        let settings = self.channel_settings();
        self.configure_counter(settings);
        self.drive_pins(settings, cx);
        let requests = self.flag_register() & self.enabled;
        for (interrupt, vector) in INTERRUPTS.iter().zip(FIRST_VECTOR..) {
            cx.request_interrupt(vector, requests & interrupt.register_bit != 0);
        }
        self.adc_trigger.update(self.counter.flags, cx);
        self.deadline = self.next_event(counter_flags(self.enabled) | self.adc_trigger.flag);
    }

    /// What reading a register gives. The counter must be synced.
    fn register_read(&self, register: Register) -> RegisterRead {
        let compare = |channel: u8| self.counter.channels()[usize::from(channel)].buffer;
        let value = match register {
            Register::TcntL => return RegisterRead::latching(self.counter.count),
            Register::OcrL(channel) => return RegisterRead::latching(compare(channel)),
            Register::TcntH => self.high,
            Register::TccrA => self.control_a,
            Register::TccrB => self.control_b,
            Register::TccrC => self.control_a & COM4A_COM4B | self.control_c,
            Register::TccrD => self.control_d,
            Register::TccrE => self.control_e,
            Register::Timsk => self.enabled,
            Register::Tifr => self.flag_register(),
            _ => self.dead_time,
        };
        RegisterRead::byte(value)
    }

    /// Reports each feature that the registers turn on, and that the emulator lacks.
    fn report_missing_features(&self, cx: &mut Context) {
        if self.control_d & WGM41 != 0 {
            cx.not_modelled("the PWM6 mode of timer 4");
        }
        if self.control_d & FPEN4 != 0 {
            cx.not_modelled("the fault protection of timer 4");
        }
        if self.control_e & TLOCK4 != 0 {
            cx.not_modelled("the update lock of timer 4");
        }
        if self.control_e & ENHC4 != 0 {
            cx.not_modelled("the enhanced compare mode of timer 4");
        }
        if self.dead_time != 0 {
            cx.not_modelled("the dead time generator of timer 4");
        }
    }
}

impl Unit for FastTimer {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        let RegisterRead { value, latched } = self.register_read(register);
        let changes_high = latched.is_some_and(|high| high != self.high);
        let reading = Reading::status(value).with_side_effect(changes_high);
        match register {
            Register::TcntL => reading.until(self.cycle_of(1)),
            Register::Tifr => reading.until(self.next_event(counter_flags(0xff))),
            Register::TccrA | Register::TccrB | Register::TccrC | Register::Timsk => Reading::setting(value),
            _ => reading,
        }
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        self.sync(cx.now);
        let read = self.register_read(register);
        if let Some(high) = read.latched {
            self.high = high;
        }
        read.value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        if !cx.shared.system.is_powered(POWER_BIT) {
            return;
        }
        self.sync(cx.now);
        let word = u16::from_le_bytes([value, self.high & 3]);
        let mut forced = [false; 4];
        match register {
            Register::TcntL => self.counter.set_count(word),
            // A TOP below 3 is raised to 3 (section 15.12.9).
            Register::OcrL(CHANNEL_C) => self.counter.set_compare(CHANNEL_C, word.max(3)),
            Register::OcrL(channel) => self.counter.set_compare(channel, word),
            Register::TcntH => self.high = value & 7,
            Register::TccrA => {
                self.control_a = value & !(FOC4A | FOC4B);
                forced[usize::from(CHANNEL_A)] = value & FOC4A != 0;
                forced[usize::from(CHANNEL_B)] = value & FOC4B != 0;
            }
            Register::TccrB => {
                self.control_b = value & !PSR4;
                if value & PSR4 != 0 {
                    self.prescaler_origin = cx.now;
                }
            }
            Register::TccrC => {
                self.control_a = value & COM4A_COM4B | self.control_a & (PWM4A | PWM4B);
                self.control_c = value & (COM4D | PWM4D);
                forced[usize::from(CHANNEL_D)] = value & FOC4D != 0;
            }
            Register::TccrD => self.control_d = value & !FPF4,
            Register::TccrE => self.control_e = value,
            Register::Timsk => self.enabled = value & 0xe4,
            Register::Tifr => self.counter.flags &= !counter_flags(value),
            _ => self.dead_time = value,
        }
        self.update_outputs(cx);
        // A forced match acts by the COM4x bits that were written with it.
        if forced.contains(&true) {
            self.counter.force_match(|channel| forced[channel]);
            self.update_outputs(cx);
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
        self.update_outputs(cx);
    }

    fn acknowledge(&mut self, vector: u8, cx: &mut Context) {
        self.sync(cx.now);
        self.counter.flags &= !flag_of(vector);
        self.update_outputs(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        match signal {
            Signal::Pll(output) => self.pll_clocks = output.timer_clocks,
            Signal::AdcTriggerSelected(vector) => self.adc_trigger = AdcTrigger::new(vector.map_or(0, flag_of)),
            Signal::ClocksChanged => {}
            _ => return,
        }
        self.sync(cx.now);
        let rate = match self.pll_clocks {
            _ if !cx.shared.system.is_powered(POWER_BIT) => 0,
            Some(clocks) => clocks * cx.shared.system.period(),
            None => TIMER_CYCLES,
        };
        if rate != self.rate {
            self.rate = rate;
            self.prescaler_origin = cx.now;
        }
        self.update_outputs(cx);
    }
}
