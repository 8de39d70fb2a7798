/* The SPI as a master. MOSI is wired to MISO, and SCK to T0. */
#include "spi.h"

#define MASTER (_BV(SPE) | _BV(MSTR))

static volatile uint8_t calls;
ISR(SPI_STC_vect) { calls++; }

/* Waits out a transfer and clears the flags. */
static uint8_t settle(void) {
    WAIT(1200);
    (void)SPSR;
    return SPDR;
}

/* Writes 0x35 to SPDR, and runs `code` that many cycles later, with 0xa6 in %0. */
#define LATER(cycles, code)                                                                  \
    ({                                                                                       \
        uint8_t value = 0xa6;                                                                \
        __asm__ volatile("out %1,%3\n .rept %4\n nop\n .endr\n" code                         \
                         : "+&r"(value) : IO(SPDR), IO(SPSR), "r"((uint8_t)0x35), "i"((cycles) - 1)); \
        value;                                                                               \
    })

#define RATE(spi2x, spr, divider)                                                                        \
    settle(), SPCR = MASTER | spr, SPSR = spi2x;                                                         \
    CHECK("no SPIF within 8 periods of clk/" #divider, LATER(8 * divider - 1, "in %0,%2") >> SPIF, 0);   \
    settle(), TCNT0 = 0;                                                                                 \
    CHECK("SPIF just after them", LATER(8 * divider + 2, "in %0,%2") >> SPIF, 1);                        \
    CHECK("the byte comes back", settle(), 0x35);                                                        \
    if (divider > 2) CHECK("T0 counted 8 clocks", TCNT0, 8)

static void rates(void) {
    TCCR0B = 7;
    RATE(1, 0, 2);
    RATE(0, 0, 4);
    RATE(1, 1, 8);
    RATE(0, 1, 16);
    RATE(1, 2, 32);
    RATE(0, 2, 64);
    RATE(1, 3, 64);
    RATE(0, 3, 128);
}

/* Watches a byte as a slave in that mode would. Gives the edges of SCK, the bits in order, and what came back. */
static uint32_t watched(uint8_t mode) {
    uint8_t idle = mode & _BV(CPOL) ? SCK_PIN.mask : 0, clock = idle, edges = 0, bits = 0;
    SPCR = MASTER | mode | 3, SPSR = 0, stopwatch(1);
    SPDR = 0x35;
    while (TCNT1 < 1300) {
        uint8_t pins = PINB;
        if ((pins & SCK_PIN.mask) == clock) continue;
        clock ^= SCK_PIN.mask, edges++;
        if ((clock != idle) == !(mode & _BV(CPHA))) bits = bits << 1 | !!(pins & MOSI_PIN.mask);
    }
    return (uint32_t)edges << 16 | (uint16_t)bits << 8 | settle();
}

static void modes(void) {
    CHECK("mode 0", watched(MODE(0)), 0x103535);
    CHECK("mode 1", watched(MODE(1)), 0x103535);
    CHECK("mode 2", watched(MODE(2)), 0x103535);
    CHECK("mode 3", watched(MODE(3)), 0x103535);
    CHECK("DORD sends the low bit first", watched(_BV(DORD)), 0x10ac35);
}

/* "SPSR - SPI Status Register". */
static void flags(void) {
    SPCR = MASTER | 1, SPDR = 0x11, WAIT(200);
    (void)SPDR;
    CHECK("reading SPDR alone leaves SPIF", SPSR, _BV(SPIF));
    CHECK("reading SPSR alone leaves SPIF", SPSR, _BV(SPIF));
    (void)SPDR;
    CHECK("one after the other clears it", SPSR, 0);

    SPDR = 0x22;
    uint8_t during = SPDR;
    (void)SPSR, WAIT(200), (void)SPDR;
    CHECK("SPDR holds the last byte during a transfer", during, 0x11);
    CHECK("an SPSR read that came too early does not count", SPSR, _BV(SPIF));
    SPDR = 0x33;
    CHECK("writing SPDR clears SPIF too", SPSR, 0);

    WAIT(200), SPCR |= _BV(SPIE);
    sei();
    NOPS(4);
    cli();
    CHECK("the vector clears SPIF", calls << 8 | SPSR, 0x100);

    SPDR = 0x44, SPDR = 0x55, WAIT(200);
    CHECK("a write during a transfer sets WCOL", SPSR, _BV(SPIF) | _BV(WCOL));
    CHECK("and is dropped", SPDR, 0x44);
    CHECK("WCOL clears with SPIF", SPSR, 0);
}

/* Not in the datasheet: these are as the Ardens emulator describes the ATmega32U4 (its pull request 134). */
static void unpolled(void) {
    SPCR = MASTER, SPSR = _BV(SPI2X);
    SPDR = 0x11, settle();
    CHECK("a read after 16 cycles is too early", LATER(16, "in %0,%1"), 0x11);
    SPDR = 0x11, settle();
    CHECK("a read after 17 cycles has the byte", LATER(17, "in %0,%1"), 0x35);
    CHECK("a write after 16 cycles is dropped", (LATER(16, "out %1,%0"), settle()), 0x35);
    CHECK("a write after 17 cycles sends zero", (LATER(17, "out %1,%0"), settle()), 0);
    CHECK("a write after 18 cycles is sent", (LATER(18, "out %1,%0"), settle()), 0xa6);
}

int main(void) {
    begin();
    drive(SS_PIN, 1), drive(SCK_PIN, 0), drive(MOSI_PIN, 0);
    /* A master's MISO is an input whatever DDR says. */
    SPCR = MASTER, drive(MISO_PIN, 0);
    rates(), modes(), flags(), unpolled();
    finish();
}
