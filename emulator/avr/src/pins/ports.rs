//! The I/O ports and the pads behind them (section 14).

use super::{Pin, PortDrive};

/// Who overrides a pin. A later owner wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Timer,
    /// OC1C, where it shares a pin with OC0A. Together they are modulated (ATmega2560 datasheet, section 19).
    Modulator,
    FastTimer,
    Serial,
}

/// An alternate function's hold on a pin (table 14-2). `None` leaves that aspect to the port's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Override {
    pub output: Option<bool>,
    pub level: Option<bool>,
}

impl Override {
    pub const NONE: Self = Self { output: None, level: None };
    pub const INPUT: Self = Self { output: Some(false), level: None };

    /// Sets the level, and leaves the direction to DDRx.
    pub const fn level(level: bool) -> Self {
        Self { output: None, level: Some(level) }
    }

    /// Pulls the pin low, or leaves it to its pull-up.
    pub const fn open_drain(low: bool) -> Self {
        Self { output: Some(low), level: Some(false) }
    }

    pub const fn output(level: bool) -> Self {
        Self { output: Some(true), level: Some(level) }
    }
}

/// Bits forced on top of a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Forced {
    mask: u8,
    value: u8,
}

impl Forced {
    fn set(&mut self, bit: u8, value: Option<bool>) {
        self.mask = self.mask & !bit | if value.is_some() { bit } else { 0 };
        self.value = self.value & !bit | if value == Some(true) { bit } else { 0 };
    }

    fn over(self, register: u8) -> u8 {
        register & !self.mask | self.value
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct PortState {
    direction: u8,
    data: u8,
    /// Only serial units set directions, and they share no pins.
    forced_direction: Forced,
    forced_levels: [Forced; 4],
    /// The pins whose level anyone forces.
    forced: u8,
    /// What the outside was last told.
    drive: PortDrive,
}

impl PortState {
    #[inline]
    fn level(&self) -> u8 {
        if self.forced == 0 {
            return self.data;
        }
        let [timer, modulator, fast_timer, serial] = self.forced_levels;
        // PORTx chooses between OR and AND.
        let mixed = (timer.value | modulator.value) & self.data | timer.value & modulator.value;
        let both = timer.mask & modulator.mask;
        serial.over(fast_timer.over(modulator.over(timer.over(self.data)) & !both | mixed & both))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ports {
    ports: [PortState; Pin::PORTS],
    /// Ports whose drive may have changed.
    stale: u16,
    pull_ups_disabled: bool,
    /// Pins whose digital input buffer is off (DIDRn).
    input_disabled: u128,
    levels: u128,
    levels_before: u128,
    changed_at: u64,
}

impl Ports {
    /// Makes every pin a plain input.
    pub fn reset(&mut self) {
        self.ports = self.ports.map(|port| PortState { drive: port.drive, ..PortState::default() });
        self.input_disabled = 0;
        self.disable_pull_ups(false);
    }

    pub fn direction(&self, port: usize) -> u8 {
        self.ports[port].direction
    }

    pub fn data(&self, port: usize) -> u8 {
        self.ports[port].data
    }

    pub fn set_direction(&mut self, port: usize, value: u8) {
        self.ports[port].direction = value;
        self.stale |= 1 << port;
    }

    pub fn set_data(&mut self, port: usize, value: u8) {
        self.stale |= u16::from(std::mem::replace(&mut self.ports[port].data, value) != value) << port;
    }

    /// If `changed` is one output that no unit overrides, flips it and gives the port's new drive.
    #[inline(always)]
    pub fn flip_output(&mut self, index: usize, changed: u8) -> Option<(Pin, PortDrive)> {
        let port = &mut self.ports[index];
        if !changed.is_power_of_two() || changed & port.drive.output & !port.forced == 0 {
            return None;
        }
        port.data ^= changed;
        port.drive.high ^= changed;
        Some((Pin::of(b'A' + index as u8, changed.trailing_zeros() as u8), port.drive))
    }

    /// As [`set_levels`](Self::set_levels), for one pin.
    #[inline(always)]
    pub fn flip_level(&mut self, pin: Pin, time: u64) -> u128 {
        self.set_levels(self.levels ^ pin.mask(), time)
    }

    /// The pins of a port that are neither driven nor pulled up.
    pub fn open_pins(&self, port: usize) -> u8 {
        !(self.ports[port].drive.output | self.ports[port].drive.high)
    }

    pub fn is_output(&self, pin: Pin) -> bool {
        self.direction(pin.port()) & pin.bit() != 0
    }

    pub fn disable_pull_ups(&mut self, disabled: bool) {
        self.pull_ups_disabled = disabled;
        self.stale = (1 << Pin::PORTS) - 1;
    }

    pub fn disable_input(&mut self, pin: Pin, disabled: bool) {
        self.input_disabled = self.input_disabled & !pin.mask() | if disabled { pin.mask() } else { 0 };
    }

    pub fn set_override(&mut self, pin: Pin, owner: Owner, hold: Override) {
        let port = &mut self.ports[pin.port()];
        if owner == Owner::Serial {
            port.forced_direction.set(pin.bit(), hold.output);
        }
        port.forced_levels[owner as usize].set(pin.bit(), hold.level);
        port.forced = port.forced_levels.iter().fold(0, |pins, forced| pins | forced.mask);
        self.stale |= 1 << pin.port();
    }

    pub fn is_stale(&self) -> bool {
        self.stale != 0
    }

    /// The next port whose drive has changed, with the pins that did.
    #[inline]
    pub fn next_change(&mut self) -> Option<(usize, u8, PortDrive)> {
        while self.stale != 0 {
            let index = self.stale.trailing_zeros() as usize;
            self.stale &= self.stale - 1;
            let port = &mut self.ports[index];
            let (output, level) = (port.forced_direction.over(port.direction), port.level());
            let pulled_up = if self.pull_ups_disabled { 0 } else { port.data };
            let drive = PortDrive { output, high: level & output | pulled_up & !output };
            let changed = (drive.output ^ port.drive.output) | (drive.high ^ port.drive.high);
            if changed != 0 {
                port.drive = drive;
                return Some((index, changed, drive));
            }
        }
        None
    }

    /// Takes the levels that the pins have from `time` on, and gives the pins that changed.
    #[inline]
    pub fn set_levels(&mut self, levels: u128, time: u64) -> u128 {
        let flipped = levels ^ self.levels;
        if flipped != 0 && time != self.changed_at {
            (self.levels_before, self.changed_at) = (self.levels, time);
        }
        self.levels = levels;
        flipped & !self.input_disabled
    }

    /// The level on the pad itself.
    pub fn is_high(&self, pin: Pin) -> bool {
        self.levels & !self.input_disabled & pin.mask() != 0
    }

    /// When the input synchroniser, clocked every `period`, has caught up with the pads (section 14.2.4).
    pub fn settled_at(&self, period: u64) -> u64 {
        self.changed_at + period
    }

    /// PINx at `time`.
    #[inline]
    pub fn input(&self, port: usize, time: u64, period: u64) -> u8 {
        let levels = if time < self.settled_at(period) { self.levels_before } else { self.levels };
        (levels & !self.input_disabled).to_le_bytes()[port]
    }
}
