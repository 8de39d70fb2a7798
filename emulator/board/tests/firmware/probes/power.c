/* "System Clock Prescaler" and "Power Reduction Register". */
#include <avr/eeprom.h>

#include "timed_write.h"

#ifndef PRR
#define PRR PRR0
#endif

static void divide(uint8_t shift) { TIMED_WRITE(CLKPR, _BV(CLKPCE), 0, shift); }

/* Ticks of clk/8 in a period of the watchdog, which has its own oscillator. */
static uint16_t watchdog_ticks(uint8_t shift) {
    drain_usart(), divide(shift);
    set_watchdog(_BV(WDIF) | _BV(WDIE));
    stopwatch(2);
    while (!(WDTCSR & _BV(WDIF))) {}
    uint16_t ticks = TCNT1;
    divide(0), set_watchdog(_BV(WDIF));
    return ticks;
}

static void prescaler(void) {
    CLKPR = 1;
    CHECK("CLKPS does not change without CLKPCE", CLKPR, 0);
    TIMED_WRITE(CLKPR, _BV(CLKPCE), 3, 1);
    CHECK("five cycles after CLKPCE is too late", CLKPR, 0);
    TIMED_WRITE(CLKPR, _BV(CLKPCE) | 1, 0, 1);
    CHECK("CLKPCE with other bits unlocks nothing", CLKPR, 0);
    drain_usart();
    TIMED_WRITE(CLKPR, _BV(CLKPCE), 1, 1);
    uint8_t changed = CLKPR;
    divide(0);
    CHECK("three cycles after CLKPCE is in time", changed, 1);

    for (uint8_t shift = 0; shift <= 8; shift++)
        WITHIN("CLKPS divides the clock, and not the watchdog's", watchdog_ticks(shift), (32000 >> shift) - 4,
               (32000 >> shift) + 4);

    drain_usart(), divide(2), stopwatch(2);
    eeprom_write_byte(0, 0);
    eeprom_busy_wait();
    uint16_t ticks = TCNT1;
    divide(0);
    WITHIN("an EEPROM write takes as long at clk/4", ticks, 3300 / 2, 3400 / 2 + 10);
}

/* How far a running counter gets in 100 cycles without its clock, and a few with it. */
static uint8_t progress(volatile uint8_t *count, volatile uint8_t *reduction, uint8_t bit) {
    uint8_t before = *count;
    *reduction = _BV(bit);
    NOPS(100);
    *reduction = 0;
    return *count - before;
}

/* Whether `flag` stays clear while the unit has no clock, and is set once it has one again. */
static uint8_t held_up(uint8_t bit, volatile uint8_t *status, uint8_t flag) {
    PRR = _BV(bit);
    __builtin_avr_delay_cycles(10000);
    PRR = 0;
    uint8_t early = *status & _BV(flag);
    __builtin_avr_delay_cycles(10000);
    return !early && *status & _BV(flag);
}

static void reduction(void) {
    TCCR0B = 1, stopwatch(1);
    WITHIN("PRTIM0 freezes timer 0", progress(&TCNT0, &PRR, PRTIM0), 1, 20);
    WITHIN("PRTIM1 freezes timer 1", progress(&TCNT1L, &PRR, PRTIM1), 1, 20);
    WITHIN("PRTIM0 leaves timer 1 alone", progress(&TCNT1L, &PRR, PRTIM0), 101, 120);
#ifdef TCNT2
    TCCR2B = 1;
    WITHIN("PRTIM2 freezes timer 2", progress(&TCNT2, &PRR, PRTIM2), 1, 20);
#endif
#ifdef PRR1
    TCCR3B = TCCR4B = 1;
    WITHIN("PRTIM3 freezes timer 3", progress(&TCNT3L, &PRR1, PRTIM3), 1, 20);
    WITHIN("PRTIM4 freezes timer 4", progress(&TCNT4L, &PRR1, PRTIM4), 1, 20);
#endif
#ifdef TCNT5
    TCCR5B = 1;
    WITHIN("PRTIM5 freezes timer 5", progress(&TCNT5L, &PRR1, PRTIM5), 1, 20);
#endif

    DDRB = 0xff, SPCR = _BV(SPE) | _BV(MSTR) | 3, SPDR = 0;
    CHECK("PRSPI freezes a transfer", held_up(PRSPI, &SPSR, SPIF), 1);
    SPCR = 0, DDRB = 0;

    PRR = _BV(PRADC);
    ADCSRA = _BV(ADEN) | _BV(ADSC) | 7;
    CHECK("PRADC stops conversions", (__builtin_avr_delay_cycles(10000), ADCSRA & _BV(ADIF)), 0);
    PRR = _BV(PRTWI);
    TWCR = _BV(TWINT) | _BV(TWSTA) | _BV(TWEN);
    CHECK("PRTWI stops a START", (__builtin_avr_delay_cycles(10000), TWCR & _BV(TWINT)), 0);
    PRR = 0;
    TWCR = _BV(TWINT) | _BV(TWSTA) | _BV(TWEN);
    CHECK("the TWI works again without PRTWI", (__builtin_avr_delay_cycles(10000), TWSR), 0x08);
}

int main(void) {
    begin();
    prescaler(), reduction();
    finish();
}
