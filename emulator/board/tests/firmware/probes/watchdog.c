/* "Watchdog Timer", short of a reset. */
#include <avr/wdt.h>

#include "timed_write.h"

#define UNLOCK (_BV(WDCE) | _BV(WDE))

static volatile uint8_t barks;

ISR(WDT_vect) { barks++; }

static void await_flag(void) {
    while (!(WDTCSR & _BV(WDIF))) {}
}

/* Milliseconds to the first time-out. */
static uint16_t time_out(uint8_t period) {
    set_watchdog(_BV(WDIF) | _BV(WDIE) | (period & 7) | (period & 8 ? _BV(WDP3) : 0));
    stopwatch(5);
    uint32_t ticks = 0;
    for (TIFR1 = _BV(TOV1); !(WDTCSR & _BV(WDIF));)
        if (TIFR1 & _BV(TOV1)) TIFR1 = _BV(TOV1), ticks += 0x10000;
    return ((ticks + TCNT1) * 64 + 500) / 1000;
}

static void periods(void) {
    for (uint8_t period = 0; period < 10; period++)
        CHECK("the period is 2048 << WDP cycles of 128 kHz", time_out(period), 16 << period);

    set_watchdog(_BV(WDIF) | _BV(WDIE));
    for (uint8_t i = 0; i < 5; i++) {
        __builtin_avr_delay_cycles(240000);
        wdt_reset();
    }
    CHECK("WDR puts the time-out off", WDTCSR & _BV(WDIF), 0);
}

static void take_interrupt(void) {
    await_flag();
    sei();
    NOPS(2);
    cli();
}

static void interrupts(void) {
    set_watchdog(_BV(WDIF) | _BV(WDIE));
    take_interrupt();
    CHECK("without WDE the vector clears WDIF and leaves WDIE", WDTCSR, _BV(WDIE));
    take_interrupt();
    CHECK("the interrupt repeats", barks, 2);
    await_flag();
    WDTCSR = _BV(WDIE);
    CHECK("writing zero leaves WDIF", WDTCSR, _BV(WDIF) | _BV(WDIE));
    WDTCSR = _BV(WDIF) | _BV(WDIE);
    CHECK("writing one clears WDIF", WDTCSR, _BV(WDIE));
    set_watchdog(_BV(WDIE) | _BV(WDE));
    take_interrupt();
    CHECK("with WDE the vector clears WDIE too", WDTCSR, _BV(WDE));
    set_watchdog(0);
}

static void protection(void) {
    WDTCSR = _BV(WDP2);
    CHECK("the period does not change without WDCE", WDTCSR, 0);
    TIMED_WRITE(WDTCSR, _BV(WDCE), 0, _BV(WDP2));
    NOPS(4);
    CHECK("WDCE without WDE unlocks nothing", WDTCSR, 0);
    WDTCSR = _BV(WDE);
    CHECK("WDE can be set at any time", WDTCSR, _BV(WDE));
    wdt_reset();
    WDTCSR = 0;
    CHECK("WDE does not clear without WDCE", WDTCSR, _BV(WDE));
    wdt_reset();
    TIMED_WRITE(WDTCSR, UNLOCK, 3, _BV(WDP2));
    CHECK("five cycles after WDCE is too late", WDTCSR, _BV(WDE));
    TIMED_WRITE(WDTCSR, UNLOCK, 1, _BV(WDP2));
    NOPS(4);
    CHECK("three cycles after WDCE is in time", WDTCSR, _BV(WDP2));
}

int main(void) {
    begin();
    protection(), interrupts(), periods();
    finish();
}
