//! SPMCSR and the page buffer behind the SPM instruction (section 27).
//!
//! A page changes when its operation starts, and the rest of the flash stays readable while RWWSB is set.

use super::{Context, CoreRequest, Reading, Register, Signal, Unit, UnitSpec, bit_if};
use crate::clock::{ClockSource, NEVER};
use crate::units::system::SleepMode;

// SPMCSR.
const SPMIE: u8 = 1 << 7;
const RWWSB: u8 = 1 << 6;
// The commands in its low six bits, which all include SPMEN.
const FILL: u8 = 0x01;
const ERASE: u8 = 0x03;
const WRITE: u8 = 0x05;
const LOCK_BITS: u8 = 0x09;
const ENABLE_RWW: u8 = 0x11;
const SIGNATURE: u8 = 0x21;

/// Table 27-6 gives 3.7 to 4.5 ms.
const PAGE_MICROS: u64 = 4100;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SelfProgrammingSpec {
    pub vector: u8,
    /// In bytes.
    pub page_size: usize,
    pub flash_size: usize,
    /// The start of the no-read-while-write section, whose pages halt the CPU while they change.
    pub halting_from: usize,
}

impl UnitSpec for SelfProgrammingSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        let buffer = vec![None; self.page_size / 2];
        Box::new(SelfProgramming { spec: self, control: 0, command: None, buffer })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        vec![(0x57, Register::Spmcsr)]
    }

    fn clock(&self) -> ClockSource {
        ClockSource::Oscillator
    }

    fn wakes_from(&self, mode: SleepMode) -> bool {
        mode.runs(ClockSource::Adc)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Command {
    bits: u8,
    /// It waits for SPM, or else is being carried out.
    waiting: bool,
    ends: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct SelfProgramming {
    spec: &'static SelfProgrammingSpec,
    /// SPMIE and RWWSB.
    control: u8,
    command: Option<Command>,
    /// Each word can be filled once between erasures (section 27.8.2).
    buffer: Vec<Option<u16>>,
}

impl SelfProgramming {
    fn execute(&mut self, bits: u8, address: usize, word: u16, cx: &mut Context) {
        let SelfProgrammingSpec { page_size, flash_size, halting_from, .. } = *self.spec;
        if std::mem::take(&mut cx.chip.system.page_buffer_lost) {
            self.buffer.fill(None);
        }
        match bits {
            _ if cx.chip.system.eeprom_busy => {}
            FILL => {
                self.buffer[address % page_size / 2].get_or_insert(word);
                self.control &= !RWWSB;
            }
            ENABLE_RWW => {
                self.buffer.fill(None);
                self.control &= !RWWSB;
            }
            ERASE | WRITE => {
                let (address, time) = (address % flash_size / page_size * page_size, cx.micros(PAGE_MICROS));
                let halt = if address >= halting_from { time } else { 0 };
                self.control |= bit_if(halt == 0, RWWSB);
                self.command = Some(Command { bits, waiting: false, ends: cx.now + time });
                let words = self.buffer.iter_mut().map(|word| word.take().unwrap_or(0xffff));
                cx.chip.core_requests.push(match bits {
                    ERASE => CoreRequest::Erase { address, length: page_size, halt },
                    _ => CoreRequest::Program { address, bytes: words.flat_map(u16::to_le_bytes).collect(), halt },
                });
            }
            LOCK_BITS => cx.not_modelled("writing the lock bits"),
            _ => {}
        }
    }

    fn publish(&self, cx: &mut Context) {
        cx.request_interrupt(self.spec.vector, self.control & SPMIE != 0 && self.command.is_none());
    }
}

impl Unit for SelfProgramming {
    fn peek(&self, _: Register, _: &Context) -> Reading {
        Reading::status(self.control | self.command.map_or(0, |command| command.bits))
    }

    fn write(&mut self, _: Register, value: u8, cx: &mut Context) {
        self.control = self.control & RWWSB | value & SPMIE;
        let (bits, busy) = (value & 0x3f, self.command.is_some_and(|command| !command.waiting));
        if !busy && [FILL, ERASE, WRITE, LOCK_BITS, ENABLE_RWW, SIGNATURE].contains(&bits) {
            // The command is still there for an SPM that ends at the last edge of the four cycles.
            self.command = Some(Command { bits, waiting: true, ends: cx.unlock() + 1 });
            if bits == SIGNATURE || bits == LOCK_BITS {
                let until = cx.time + 3 * cx.chip.system.period();
                cx.chip.core_requests.push(CoreRequest::RedirectLpm { signature: bits == SIGNATURE, until });
            }
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.command.map_or(NEVER, |command| command.ends)
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        self.command = None;
        self.publish(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        if let Signal::Spm { address, word } = signal
            && let Some(command) = self.command.take_if(|command| command.waiting)
        {
            self.execute(command.bits, address as usize, word, cx);
            self.publish(cx);
        }
    }
}
