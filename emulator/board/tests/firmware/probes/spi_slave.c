/* The SPI as a slave of a master in software: A0 is wired to SS, A1 to SCK, A2 to MOSI and A3 to MISO. */
#include "spi.h"

#define SELECT A0
#define CLOCK A1
#define OUT A2
#define IN A3

/* Clocks out the top `count` bits of `byte`, in the slave's mode, and shifts in as many. */
static uint8_t shift(uint8_t byte, uint8_t count) {
    uint8_t idle = !!(SPCR & _BV(CPOL)), late = SPCR & _BV(CPHA);
    while (count--) {
        if (late) set(CLOCK, !idle);
        set(OUT, byte & 0x80);
        byte = byte << 1 | level(IN);
        set(CLOCK, late ? idle : !idle);
        if (!late) set(CLOCK, idle);
    }
    return byte;
}

static void select(uint8_t mode, uint8_t reply) {
    set(SELECT, 1), set(CLOCK, mode & _BV(CPOL));
    SPCR = _BV(SPE) | mode;
    (void)SPSR;
    SPDR = reply;
    set(SELECT, 0);
}

/* Gives SPSR, what the master got, and what the slave got. */
static uint32_t exchange(uint8_t mode) {
    select(mode, 0xa6);
    uint8_t reply = shift(0x35, 8), status = SPSR;
    return (uint32_t)status << 16 | (uint16_t)reply << 8 | SPDR;
}

static void modes(void) {
    CHECK("mode 0", exchange(MODE(0)), 0x80a635);
    CHECK("mode 1", exchange(MODE(1)), 0x80a635);
    CHECK("mode 2", exchange(MODE(2)), 0x80a635);
    CHECK("mode 3", exchange(MODE(3)), 0x80a635);
    CHECK("DORD takes the low bit first", exchange(_BV(DORD)), 0x8065ac);
}

static void buffering(void) {
    select(0, 0xa6), shift(0x35, 7);
    CHECK("no SPIF after seven bits", SPSR, 0);
    shift(0x80, 1);
    CHECK("with nothing written, the last byte goes back", shift(0x42, 8), 0x35);
    CHECK("an unread byte is overwritten", SPDR, 0x42);
    (void)SPSR, SPDR = 0xc3;
    CHECK("a reply may be written between bytes", shift(0x17, 8), 0xc3);

    select(0, 0xa6), shift(0x30, 4), SPDR = 0xff;
    CHECK("a write during a byte sets WCOL", SPSR, _BV(WCOL));
    CHECK("and is dropped", shift(0x50, 4), 0x06);
}

/* "SS Pin Functionality". */
static void slave_select(void) {
    select(0, 0), set(IN, 1);
    CHECK("a selected slave drives MISO", level(IN), 0);
    set(SELECT, 1);
    CHECK("SS high lets go of MISO", level(IN), 1);
    shift(0x35, 8);
    CHECK("SS high ignores the clock", SPSR, 0);
    set(SELECT, 0), shift(0xff, 3), set(SELECT, 1), set(SELECT, 0), shift(0x35, 8);
    CHECK("SS high drops a partial byte", SPDR, 0x35);
    select(0, 0), release(MISO_PIN);
    CHECK("MISO needs its DDR bit", level(IN), 1);

    set(SELECT, 1), release(CLOCK), release(OUT);
    SPCR = _BV(SPE) | _BV(MSTR);
    set(SELECT, 0);
    CHECK("SS low turns a master into a slave", SPCR, _BV(SPE));
    CHECK("and sets SPIF", SPSR, _BV(SPIF));
}

int main(void) {
    begin();
    drive(SELECT, 1), drive(CLOCK, 0), drive(OUT, 0), drive(MISO_PIN, 0);
    modes(), buffering(), slave_select();
    finish();
}
