//! Which register answers at each I/O address of a chip.

use crate::chip::Chip;
use crate::pins::Pin;
use crate::units::Register;
use crate::units::system::{self, SystemRegister};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Reads as zero and ignores writes.
    Reserved,
    /// PINx, DDRx and PORTx, by the number of the port.
    Input(u8),
    Direction(u8),
    Data(u8),
    System(SystemRegister),
    /// By the unit's place in the chip's table.
    Unit(u8, Register),
    /// Acts as a reserved address, and names the feature when anything but zero is written.
    NotModelled(&'static str),
}

#[derive(Debug)]
pub(crate) struct AddressMap {
    targets: Vec<Target>,
    port_pins: [u8; Pin::PORTS],
}

impl AddressMap {
    pub fn of(chip: &Chip) -> Self {
        let ports = chip.ports.iter().flat_map(|port| {
            let number = port.letter - b'A';
            (port.base..).zip([Target::Input(number), Target::Direction(number), Target::Data(number)])
        });
        let second_prr = (chip.power_bits > 0xff).then_some((0x65, SystemRegister::Prr(1)));
        let system =
            system::REGISTERS.into_iter().chain(second_prr).map(|(at, register)| (at, Target::System(register)));
        let units = chip.units.iter().zip(0..).flat_map(|(spec, unit)| {
            spec.registers().into_iter().map(move |(at, register)| (at, Target::Unit(unit, register)))
        });
        let missing = chip.not_modelled.iter().map(|&(at, feature)| (at, Target::NotModelled(feature)));

        let mut targets = vec![Target::Reserved; chip.layout.ram_start.into()];
        for (address, target) in ports.chain(system).chain(units).chain(missing) {
            debug_assert_eq!(targets[usize::from(address)], Target::Reserved, "two registers at {address:#x}");
            targets[usize::from(address)] = target;
        }
        let mut port_pins = [0; Pin::PORTS];
        chip.ports.iter().for_each(|port| port_pins[usize::from(port.letter - b'A')] = port.pins);
        Self { targets, port_pins }
    }

    /// The bits of a port that have pins.
    #[inline]
    pub fn port_pins(&self, port: u8) -> u8 {
        self.port_pins[usize::from(port)]
    }

    #[inline]
    pub fn get(&self, address: u16) -> Target {
        self.targets.get(usize::from(address)).copied().unwrap_or(Target::Reserved)
    }
}
