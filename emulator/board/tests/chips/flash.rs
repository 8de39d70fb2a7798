//! The flash: self-programming, the boot section, and addresses beyond 16 bits.

use crate::support::{Board, LEONARDO, MEGA, Probe, UNO, assert_verdict, run_to_verdict, seconds};

const NANO: Board = Board { part: "arduino-nano", mcu: "atmega328p" };

#[test]
fn self_programming_and_the_boot_section() {
    struct Case {
        board: Board,
        boot_section: u32,
        /// The lock bits and fuses of the Arduino IDE's boards.txt, with unused lock bits reading one.
        fuses: u32,
        checks: usize,
    }
    for case in [
        Case { board: UNO, boot_section: 0x7e00, fuses: 0xcffd_deff, checks: 39 },
        Case { board: NANO, boot_section: 0x7800, fuses: 0xcffd_daff, checks: 39 },
        Case { board: MEGA, boot_section: 0x3e000, fuses: 0xcffd_d8ff, checks: 37 },
        Case { board: LEONARDO, boot_section: 0x7000, fuses: 0xefcb_d8ff, checks: 37 },
    ] {
        println!("on the {}", case.board.part);
        let scratch = Probe::new("self_programming", case.board)
            .flag(format!("-Wl,--section-start=.bootloader={:#x}", case.boot_section))
            .flag(format!("-DFUSE_BYTES={:#x}", case.fuses))
            .build();
        let outcome = run_to_verdict(&mut scratch.start(), seconds(1));
        let serial = outcome.warns(&["SPM does nothing outside the boot section"]);
        assert_verdict(&serial, case.checks);
    }
}

#[test]
fn an_image_of_over_128_kib() {
    Probe::new("large_flash", MEGA).passes(14);
}
