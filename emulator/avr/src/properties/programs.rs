//! Random programs with loops, timers and interrupts, for the ATmega328P and the ATmega2560.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const VECTORS: usize = 57;
/// Ports, timers, their flags and masks, the external interrupts, the USART, the SPI, the ADC and some SRAM.
const ADDRESSES: &[u16] = &[
    0x23, 0x24, 0x25, 0x29, 0x2a, 0x2b, 0x35, 0x36, 0x37, 0x3c, 0x3d, 0x44, 0x45, 0x46, 0x47, 0x4c, 0x4d, 0x4e, 0x53,
    0x5f, 0x68, 0x69, 0x6d, 0x6e, 0x6f, 0x70, 0x78, 0x79, 0x7a, 0x80, 0x81, 0x84, 0x85, 0x88, 0xb0, 0xb1, 0xb2, 0xb3,
    0xc0, 0xc1, 0xc4, 0xc6, 0x200, 0x200, 0x201, 0x201,
];

/// Instructions on r16 to r23, encoded as the instruction set manual gives them.
pub(super) struct Writer {
    words: Vec<u16>,
    rng: Pcg64Mcg,
}

impl Writer {
    fn register(&mut self) -> u16 {
        self.rng.random_range(16..24)
    }

    fn address(&mut self) -> u16 {
        ADDRESSES[self.rng.random_range(0..ADDRESSES.len())]
    }

    fn immediate(&mut self, opcode: u16, register: u16, value: u16) {
        self.words.push(opcode | (value & 0xf0) << 4 | (register - 16) << 4 | value & 0x0f);
    }

    fn store_constant(&mut self, address: u16, value: u16) {
        self.immediate(0xe000, 24, value);
        self.words.extend([0x9200 | 24 << 4, address]);
    }

    /// Some instruction or pair, most of which could repeat for ever with no effect.
    fn filler(&mut self) {
        let (register, other, address, value) =
            (self.register(), self.register(), self.address(), self.rng.random_range(0..256));
        match self.rng.random_range(0..12) {
            0..3 => self.words.extend([0x9000 | register << 4, address]),
            3 => self.words.extend([0x9000 | register << 4, address, 0x9200 | register << 4, address]),
            4 => self.store_constant(address, value),
            5 => self.immediate(0x7000, register, value),
            6 => self.words.push(0x2e00 | register << 4 | (other - 16)),
            7 => self.words.extend([0x920f | register << 4, 0x900f | other << 4]),
            // What `millis()` does: in r25, SREG; cli; out SREG, r25.
            8 => self.words.extend([0xb79f, 0x94f8, 0xbf9f]),
            9 => self.words.push(0x9403 | register << 4),
            10 => self.words.push([0x9a28, 0x9828, 0x9a18, 0x9478, 0x9588, 0x95a8][self.rng.random_range(0..6)]),
            _ => self.words.push(0),
        }
    }

    /// Goes round until a bit of some address has some value.
    pub fn waiting_loop(&mut self) {
        let head = self.words.len();
        (0..self.rng.random_range(0..4)).for_each(|_| self.filler());
        let (register, address) = (self.register(), self.address());
        self.words.extend([
            0x9000 | register << 4,
            address,
            0xfc00 | register << 4 | self.rng.random::<u16>() & 0x0207,
        ]);
        self.jump_to(head);
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn two_registers(&mut self, opcode: u16, d: u16, r: u16) {
        self.words.push(opcode | (r & 16) << 5 | d << 4 | r & 15);
    }

    /// Any instruction that works on data, mostly on what the pass has made of its readings in r16 to r19.
    fn arithmetic(&mut self) {
        let (d, value, bit) =
            (self.rng.random_range(16..20), self.rng.random_range(0..256), self.rng.random_range(0..8));
        let r = self.pick(&[16, 16, 17, 17, 18, 19, 20, 21, 1]);
        match self.rng.random_range(0..24) {
            // ADD, ADC, SUB, SBC, AND, OR, EOR, MOV, CP, CPC and MUL.
            0..8 => {
                let opcode = self.pick(&[0x0c, 0x1c, 0x18, 0x08, 0x20, 0x28, 0x24, 0x2c, 0x14, 0x04, 0x9c]);
                self.two_registers(opcode << 8, d, r);
            }
            // CPI, SBCI, SUBI, ORI and ANDI.
            8..11 => {
                let opcode = self.rng.random_range(3..8) << 12;
                self.immediate(opcode, d, value);
            }
            // COM, NEG, SWAP, INC, ASR, LSR, ROR and DEC.
            11..14 => {
                let operation = self.pick(&[0, 1, 2, 3, 5, 6, 7, 10]);
                self.words.push(0x9400 | d << 4 | operation);
            }
            // BLD or BST.
            14 => self.words.push(0xf800 | value << 2 & 0x200 | d << 4 | bit),
            // BSET or BCLR, of any flag but I.
            15 => self.words.push(0x9408 | value & 0x80 | (bit % 7) << 4),
            // movw r24, r16; ADIW or SBIW; movw r18, r24.
            16 => self.words.extend([0x01c8, 0x9600 | value << 1 & 0x1cf, 0x019c]),
            17 => self.words.extend([0x920f | r << 4, 0x900f | d << 4]),
            18 => self.words.extend([0x9200 | r << 4, 0x202 + bit % 2, 0x9000 | d << 4, 0x202 + value % 4 / 3]),
            // An index into a table, through LD Z, LD Z+, LD -Z or LPM Z+.
            19 => {
                self.two_registers(0x2c00, 30, r);
                self.immediate(0x7000, 30, 0xc0);
                self.immediate(0xe000, 31, 3);
                let load = self.pick(&[0x8000, 0x9001, 0x9002, 0x9005]);
                self.words.push(load | d << 4);
            }
            // rcall .+2; rjmp .+4; inc; ret.
            20 => self.words.extend([0xd001, 0xc002, 0x9403 | d << 4, 0x9508]),
            // CPSE or SBIS on TIFR0, over a DEC.
            21 => {
                if bit < 4 {
                    self.two_registers(0x1000, d, r)
                } else {
                    self.words.push(0x9ba8)
                }
                self.words.push(0x940a | d << 4);
            }
            // in d, SREG.
            22 => self.words.push(0xb60f | d << 4),
            _ => self.filler(),
        }
    }

    /// Goes round until some function of one or two counters has some value.
    pub fn timed_loop(&mut self) {
        let (head, is_atomic) = (self.words.len(), self.rng.random::<bool>());
        self.words.extend([0xb79f, 0x94f8].into_iter().filter(|_| is_atomic));
        for register in 16..20 {
            let source =
                self.pick(if register == 16 { &[0x46, 0x84, 0xb2] } else { &[0x46, 0x85, 0x200, 0x200, 20, 21] });
            self.words.extend([0x9000 | register << 4, source]);
        }
        (0..self.rng.random_range(0..3)).for_each(|_| self.arithmetic());
        self.words.extend(is_atomic.then_some(0xbf9f));
        (0..self.rng.random_range(0..5)).for_each(|_| self.arithmetic());
        let (register, other, bit) = (self.rng.random_range(16..18), self.register(), self.rng.random::<u16>());
        if self.rng.random() {
            self.words.push(0xfc00 | register << 4 | bit & 0x0207);
        } else {
            // A comparison, and a branch on any of its flags over the jump.
            self.two_registers(0x1400, register, other);
            self.words.push(0xf008 | bit & 0x0400 | (bit % 6));
        }
        self.jump_to(head);
    }

    /// Counts one to three registers down to zero.
    pub fn delay_loop(&mut self) {
        for (register, bound) in [(24, 256), (25, 24), (20, 1)] {
            let value = self.rng.random_range(0..bound);
            self.immediate(0xe000, register, value);
        }
        let head = self.words.len();
        let (dec, sbiw, subi, sbci_25, sbci_20, nop, rjmp) = (0x958a, 0x9701, 0x5081, 0x4090, 0x4040, 0, 0xc000);
        let bodies: [&[u16]; 7] = [
            &[dec],
            &[sbiw],
            &[nop, rjmp, dec, nop],
            &[subi, sbci_25],
            &[subi, nop, sbci_25, sbci_20],
            // These two only look like delays.
            &[subi, sbci_25, sbci_25],
            &[dec, sbci_25],
        ];
        let body = self.pick(&bodies);
        self.words.extend(body);
        self.words.push(0xf401 | (head.wrapping_sub(self.words.len() + 1) as u16 & 0x7f) << 3);
    }

    fn jump_to(&mut self, target: usize) {
        self.words.push(0xc000 | target.wrapping_sub(self.words.len() + 1) as u16 & 0x0fff);
    }
}

/// `write_loop` gives each of its loops.
pub(super) fn program(seed: u64, write_loop: fn(&mut Writer)) -> Vec<u16> {
    let mut writer = Writer { words: Vec::new(), rng: Pcg64Mcg::seed_from_u64(seed) };
    // Every interrupt counts in SRAM, and turns off the USART's interrupts, which would never end.
    let handler = [
        0x93af, 0xb7af, 0x93af, 0x91a0, 0x200, 0x95a3, 0x93a0, 0x200, 0xe0a8, 0x93a0, 0xc1, 0x91af, 0xbfaf, 0x91af,
        0x9518,
    ];
    for vector in 0..VECTORS {
        writer.jump_to(2 * VECTORS + if vector == 0 { handler.len() } else { 0 });
        writer.words.push(0);
    }
    writer.words.extend(handler);
    let start = writer.words.len();
    // Timer 0 as Arduino has it, timers 1 and 2 in any mode, and perhaps a slower system clock.
    let [mode_1, mode_2, top] = [4, 4, 256].map(|bound| writer.rng.random_range(0..bound));
    let [clock_1, clock_2] = [(); 2].map(|_| writer.rng.random_range(2..5));
    let timers = [(0x45, 3), (0x6e, 1), (0x80, mode_1), (0x81, clock_1), (0xb0, mode_2), (0xb1, clock_2), (0xb3, top)];
    let setup =
        timers.into_iter().chain([(0x61, 0x80), (0x61, u16::from(seed.is_multiple_of(5))), (0xc1, 8), (0x5f, 0x80)]);
    for (address, value) in setup {
        writer.store_constant(address, value);
    }
    for _ in 0..6 {
        (0..writer.rng.random_range(0..6)).for_each(|_| writer.filler());
        write_loop(&mut writer);
    }
    writer.jump_to(start);
    writer.words
}
