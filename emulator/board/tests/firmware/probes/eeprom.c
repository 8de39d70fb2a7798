/* "EEPROM Data Memory" and the description of EECR. */
#include <avr/eeprom.h>

#include "probe.h"

#define ATOMIC 0
#define ERASE_ONLY _BV(EEPM0)
#define WRITE_ONLY _BV(EEPM1)

/* Writes EECR twice, `gap` NOPs apart, and gives the cycles for which the CPU was halted. */
#define STROBE(first, gap, second)                                                                            \
    ({                                                                                                        \
        uint8_t before, after;                                                                                \
        __asm__ volatile("lds %0,%2\n out %3,%4\n .rept " #gap "\n nop\n .endr\n out %3,%5\n nop\n lds %1,%2" \
                         : "=&r"(before), "=&r"(after)                                                        \
                         : "n"(_SFR_MEM_ADDR(TCNT1L)), "I"(_SFR_IO_ADDR(EECR)), "r"((uint8_t)(first)),        \
                           "r"((uint8_t)(second)));                                                           \
        (uint8_t)(after - before - 5 - gap);                                                                  \
    })
#define PROGRAM (_BV(EEMPE) | _BV(EEPE))

static volatile uint8_t entries;

ISR(EE_READY_vect) {
    if (++entries == 3) EECR &= ~_BV(EERIE);
}

static uint8_t busy(void) { return !!(EECR & _BV(EEPE)); }
static uint8_t read(uint16_t address) { return eeprom_read_byte((uint8_t *)address); }

static void start_write(uint8_t mode, uint16_t address, uint8_t byte) {
    EEAR = address, EEDR = byte, EECR = mode;
    STROBE(mode | _BV(EEMPE), 0, mode | PROGRAM);
}

/* Returns microseconds. */
static uint16_t write(uint8_t mode, uint16_t address, uint8_t byte) {
    stopwatch(2);
    start_write(mode, address, byte);
    eeprom_busy_wait();
    return TCNT1 / 2;
}

static uint8_t interrupts(void) {
    entries = 0;
    sei();
    NOPS(8);
    cli();
    return entries;
}

static void arming(void) {
    stopwatch(1);
    EEAR = 1, EEDR = 0x11;
    STROBE(0, 0, _BV(EEPE));
    CHECK("EEPE alone starts nothing", busy(), 0);
    STROBE(0, 0, PROGRAM);
    CHECK("EEPE together with EEMPE starts nothing", busy(), 0);
    EECR = _BV(EEMPE);
    uint8_t armed = EECR;
    NOPS(4);
    CHECK("EEMPE clears itself", EECR, 0);
    CHECK("EEMPE reads one at first", armed, _BV(EEMPE));
    STROBE(_BV(EEMPE), 4, _BV(EEPE));
    CHECK("EEPE five cycles after EEMPE starts nothing", busy(), 0);
    CHECK("refused writes change nothing", read(1), 0xff);
    EEDR = 0x11;
    STROBE(_BV(EEMPE), 2, _BV(EEPE));
    CHECK("EEPE three cycles after EEMPE starts a write", busy(), 1);
    eeprom_busy_wait();
    CHECK("starting a write halts the CPU for 2 cycles", STROBE(_BV(EEMPE), 0, PROGRAM), 2);
    eeprom_busy_wait();
    EEDR = 0;
    CHECK("a read halts the CPU for 4 cycles", STROBE(0, 0, _BV(EERE)), 4);
    CHECK("a read fills EEDR", EEDR, 0x11);
    CHECK("EERE clears itself", EECR, 0);
}

/* The datasheets give both 3.3 and 3.4 ms for the atomic operation. */
static void modes(void) {
    WITHIN("erase and write time", write(ATOMIC, 1, 0xee), 3290, 3410);
    CHECK("erase and write replaces the byte", read(1), 0xee);
    WITHIN("write only time", write(WRITE_ONLY, 1, 0x7b), 1790, 1810);
    CHECK("write only cannot set bits", read(1), 0x6a);
    WITHIN("erase only time", write(ERASE_ONLY, 1, 0), 1790, 1810);
    CHECK("erase only sets every bit", read(1), 0xff);

    start_write(ATOMIC, 2, 0x22);
    EEAR = 3, EECR = ERASE_ONLY;
    uint16_t address = EEAR;
    uint8_t control = EECR;
    CHECK("EEAR cannot change during a write", address, 2);
    CHECK("EEPM and EEPE cannot change during a write", control, _BV(EEPE));
    CHECK("the write goes where it began", read(2), 0x22);
}

static void ready_interrupt(void) {
    start_write(ATOMIC, 4, 0x44);
    EECR |= _BV(EERIE);
    CHECK("no ready interrupt during a write", interrupts(), 0);
    eeprom_busy_wait();
    CHECK("the ready interrupt follows a write", interrupts(), 3);
}

static void addresses(void) {
    EEAR = 0xffff;
    CHECK("unused bits of EEAR read zero", EEAR, E2END);
    write(ATOMIC, E2END + 1 + 5, 0x55);
    CHECK("an address past the end wraps", read(5), 0x55);
    write(ATOMIC, E2END, 0x66);
    CHECK("the last byte is its own", read(E2END) == 0x66 && read(E2END / 2) == 0xff, 1);
}

int main(void) {
    begin();
    EECR = _BV(EERIE);
    CHECK("the ready interrupt repeats, with no write before it", interrupts(), 3);
    arming(), modes(), ready_interrupt(), addresses();
    finish();
}
