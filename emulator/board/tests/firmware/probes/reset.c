/* "System Control and Reset". PB4 is wired to RESET. The chip is reset four times, and reports after the last. */
#include <avr/eeprom.h>
#include <avr/sleep.h>

#include "timed_write.h"

#define NOINIT __attribute__((section(".noinit")))

enum { POWER_ON, WATCHDOG, PIN, AFTER_INTERRUPT, ASLEEP, STARTS };

static volatile struct {
    uint8_t flags, watchdog, dirty;
    uint16_t stack;
} seen[STARTS] NOINIT;
static volatile uint8_t start NOINIT, barks NOINIT, first_sreg NOINIT;
static volatile uint16_t first_sp NOINIT, waited NOINIT;

/* Runs before the C start-up code sets SP and SREG. */
__attribute__((naked, used, section(".init1"))) static void look(void) {
    __asm__ volatile("in r0,__SREG__\n sts first_sreg,r0\n"
                     "in r0,__SP_L__\n sts first_sp,r0\n in r0,__SP_H__\n sts first_sp+1,r0");
}

ISR(WDT_vect) { barks++; }

/* Registers of many units, which all reset to zero. */
static volatile uint8_t *const registers[] = {&GPIOR0, &GPIOR2, &PORTD, &DDRC,  &OCR0A, &TCCR0B, &TCNT0, &TIMSK1,
                                              &EICRA,  &PCMSK0, &TWBR,  &ADMUX, &SPCR,  &SMCR,   &EEDR};
#define EACH_REGISTER(i) for (uint8_t i = 0; i < sizeof registers / sizeof *registers; i++)

static void wait_for_reset(void) {
    for (stopwatch(3);;) waited = TCNT1;
}

int main(void) {
    static uint16_t time_out NOINIT, second_time_out NOINIT;
    static uint8_t forced NOINIT, freed NOINIT;

    if (MCUSR & _BV(PORF)) start = POWER_ON, barks = 0;
    uint8_t now = start++;
    seen[now].flags = MCUSR, seen[now].watchdog = WDTCSR, seen[now].stack = first_sp;
    seen[now].dirty = first_sreg | CLKPR;
    EACH_REGISTER(i) seen[now].dirty |= *registers[i];
    EACH_REGISTER(i) *registers[i] = 2;

    switch (now) {
        case POWER_ON:
            MCUSR = 0;
            set_watchdog(_BV(WDE) | _BV(WDP0));
            sei();
            wait_for_reset();
        case WATCHDOG:
            time_out = waited;
            set_watchdog(0);
            forced = WDTCSR;
            MCUSR = 0xff;
            eeprom_write_byte((uint8_t *)9, 0x99);
            TIMED_WRITE(CLKPR, _BV(CLKPCE), 0, 1);
            DDRB = _BV(PB4);
            wait_for_reset();
        case PIN:
            MCUSR = 0;
            set_watchdog(_BV(WDIE) | _BV(WDE));
            sei();
            wait_for_reset();
        case AFTER_INTERRUPT:
            second_time_out = waited;
            MCUSR = 0;
            set_watchdog(0);
            freed = WDTCSR;
            set_watchdog(_BV(WDE));
            set_sleep_mode(SLEEP_MODE_PWR_DOWN);
            sleep_mode();
            for (;;) start = POWER_ON;
    }

    MCUSR = 0;
    set_watchdog(0);
    begin();
    CHECK("power-on sets PORF", seen[POWER_ON].flags & (_BV(PORF) | _BV(EXTRF) | _BV(WDRF)), _BV(PORF));
    CHECK("the watchdog is off at power-on", seen[POWER_ON].watchdog, 0);
    WITHIN("the watchdog resets after 32 ms", time_out, 7990, 8010);
    CHECK("the watchdog sets WDRF", seen[WATCHDOG].flags, _BV(WDRF));
    CHECK("the watchdog runs on with its shortest period", seen[WATCHDOG].watchdog, _BV(WDE));
    CHECK("WDRF forces WDE on", forced, _BV(WDE));
    CHECK("WDE clears once WDRF has", freed, 0);
    CHECK("the pin sets EXTRF, and earlier flags stay", seen[PIN].flags, _BV(EXTRF) | _BV(WDRF));
    CHECK("an EEPROM write outlasts a reset", eeprom_read_byte((uint8_t *)9), 0x99);
    CHECK("with WDIE and WDE the first time-out interrupts", barks, 1);
    WITHIN("with WDIE and WDE the second time-out resets", second_time_out, 7990, 8010);
    CHECK("the watchdog resets a sleeping chip", seen[ASLEEP].flags, _BV(WDRF));
    for (uint8_t i = 0; i < STARTS; i++) {
        CHECK("SP starts at the end of SRAM", seen[i].stack, RAMEND);
        CHECK("registers have their reset values", seen[i].dirty, 0);
    }
    finish();
}
