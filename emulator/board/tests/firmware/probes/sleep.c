/* "Power Management and Sleep Modes": what each mode stops, what ends it from inside, and how long that takes. */
#include <avr/eeprom.h>
#include <avr/sleep.h>

#include "timed_write.h"

enum { IDLE, NOISE_REDUCTION, POWER_DOWN, POWER_SAVE, STANDBY = 6, EXTENDED_STANDBY };
enum { WATCHDOG = 1, TIMER0, TIMER2, CONVERTER, EEPROM };

static volatile uint8_t waker, entered;

static void woken_by(uint8_t source) {
    if (!waker) waker = source;
    TIMSK0 = TIMSK2 = 0, ADCSRA &= ~_BV(ADIE), EECR &= ~_BV(EERIE);
}

ISR(WDT_vect) { woken_by(WATCHDOG); }
ISR(TIMER0_OVF_vect) { woken_by(TIMER0); }
ISR(TIMER2_OVF_vect) { woken_by(TIMER2); }
ISR(ADC_vect) { woken_by(CONVERTER); }
ISR(EE_READY_vect) { woken_by(EEPROM); }
ISR(TIMER1_COMPA_vect) { entered = TCNT1L; }

/* Sleeps, for 16 ms at the most. */
static uint8_t nap(uint8_t mode) {
    waker = 0;
    set_watchdog(_BV(WDIF) | _BV(WDIE));
    SMCR = mode << SM0 | _BV(SE);
    __asm__ volatile("sei\n sleep\n cli" ::: "memory");
    return waker;
}

/* A bit for each mode that `source` ends. */
static uint8_t modes_ended_by(uint8_t source) {
    uint8_t ended = 0;
    drain_usart();
    for (uint8_t mode = IDLE; mode <= EXTENDED_STANDBY; mode = mode == POWER_SAVE ? STANDBY : mode + 1) {
        if (source == TIMER0) TCNT0 = 0, TCCR0B = 3, TIFR0 = 0xff, TIMSK0 = _BV(TOIE0);
        if (source == TIMER2) TCNT2 = 0, TCCR2B = 4, TIFR2 = 0xff, TIMSK2 = _BV(TOIE2);
        if (source == CONVERTER) ADCSRA = _BV(ADEN) | _BV(ADSC) | _BV(ADIF) | _BV(ADIE) | 7;
        if (source == EEPROM) eeprom_write_byte(0, mode), EECR |= _BV(EERIE);
        if (nap(mode) == source) ended |= 1 << mode;
        ADCSRA = 0;
    }
    return ended;
}

/* "Active Clock Domains and Wake-up Sources in the Different Sleep Modes" */
static void sources(void) {
    CHECK("the watchdog ends every mode", modes_ended_by(WATCHDOG), 0xcf);
    CHECK("timer 0 ends only idle", modes_ended_by(TIMER0), _BV(IDLE));
    CHECK("the ADC ends idle and noise reduction", modes_ended_by(CONVERTER), _BV(IDLE) | _BV(NOISE_REDUCTION));
    CHECK("the EEPROM ends idle and noise reduction", modes_ended_by(EEPROM), _BV(IDLE) | _BV(NOISE_REDUCTION));
    /* "Power-save Mode": timer 2 may be clocked synchronously there, though the table's footnote says otherwise. */
    CHECK("timer 2 ends idle, power-save and extended standby", modes_ended_by(TIMER2) & ~_BV(NOISE_REDUCTION),
          _BV(IDLE) | _BV(POWER_SAVE) | _BV(EXTENDED_STANDBY));
    TCCR0B = TCCR2B = 0;

    drain_usart();
    ADCSRA = _BV(ADEN) | _BV(ADIF) | _BV(ADIE) | 7;
    CHECK("noise reduction starts a conversion", nap(NOISE_REDUCTION), CONVERTER);
    ADCSRA = 0;
}

static uint16_t ticks_asleep(uint8_t mode) {
    drain_usart();
    stopwatch(3);
    nap(mode);
    return TCNT1;
}

/* The watchdog runs on while the oscillator starts, so its next period seems that much shorter. */
static uint32_t start_up_cycles(uint8_t mode) {
    drain_usart();
    nap(mode);
    stopwatch(2);
    while (!(WDTCSR & _BV(WDIF))) {}
    return 256000 - 8ul * TCNT1;
}

/* The Arduino fuses select a crystal with 16K cycles to start. The margin is for the handler. */
static void clocks(void) {
    WITHIN("timer 1 runs in idle", ticks_asleep(IDLE), 3995, 4010);
    WITHIN("timer 1 stops in noise reduction", ticks_asleep(NOISE_REDUCTION), 0, 4);
    WITHIN("timer 1 stops in power-down", ticks_asleep(POWER_DOWN), 0, 4);
    WITHIN("timer 1 stops in power-save", ticks_asleep(POWER_SAVE), 0, 4);
    WITHIN("timer 1 stops in standby", ticks_asleep(STANDBY), 0, 4);
    WITHIN("timer 1 stops in extended standby", ticks_asleep(EXTENDED_STANDBY), 0, 4);
    WITHIN("power-down takes 16K cycles to end", start_up_cycles(POWER_DOWN), 16384, 16384 + 200);
    WITHIN("power-save takes 16K cycles to end", start_up_cycles(POWER_SAVE), 16384, 16384 + 200);
    WITHIN("standby ends at once", start_up_cycles(STANDBY), 6, 200);
    WITHIN("extended standby ends at once", start_up_cycles(EXTENDED_STANDBY), 6, 200);
    set_watchdog(_BV(WDIF));
}

/* Timer 1's count in the handler of its own compare match. */
static uint8_t entry_time(uint8_t control) {
    SMCR = control, OCR1A = 60;
    stopwatch(1);
    TIFR1 = 0xff, TIMSK1 = _BV(OCIE1A);
    __asm__ volatile("sei\n sleep\n .rept 80\n nop\n .endr\n cli" ::: "memory");
    TIMSK1 = 0;
    return entered;
}

int main(void) {
    begin();
    stopwatch(1);
    sleep_cpu();
    WITHIN("SLEEP without SE does nothing", TCNT1, 1, 20);
    /* "Interrupt Response Time" */
    CHECK("sleep lengthens interrupt entry", entry_time(_BV(SE)) - entry_time(0), 4 + WIDE_PC);
    sources(), clocks();
    finish();
}
