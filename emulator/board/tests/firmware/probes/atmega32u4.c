/* The ATmega32U4's memory and its PLL. */
#include "probe.h"

static volatile uint16_t stack_in_handler;

ISR(TIMER0_OVF_vect, ISR_NAKED) {
    __asm__ volatile("in r0,__SP_L__\n sts stack_in_handler,r0\n in r0,__SP_H__\n sts stack_in_handler+1,r0\n reti");
}

__attribute__((noinline)) static uint16_t stack_in_callee(void) { return SP; }

/* The datasheet speaks of three bytes. The instruction set manual gives two for a chip of this size, and avr-gcc finds
 * arguments on the stack by that. */
static void memory(void) {
    volatile uint8_t *last = (uint8_t *)0x0aff, saved = *last;
    last[0] = 0x5a, last[-0x800] = 0;
    CHECK("SRAM reaches 0x0aff", *last, 0x5a);
    *last = saved;
    uint16_t stack = SP;
    CHECK("a call pushes two bytes", stack - stack_in_callee(), 2);
    TCCR0B = 1;
    while (!(TIFR0 & _BV(TOV0))) {}
    TCCR0B = 0, TIMSK0 = _BV(TOIE0);
    sei();
    NOPS(2);
    cli();
    CHECK("an interrupt pushes two bytes", stack - stack_in_handler, 2);
}

/* Returns microseconds. */
static uint16_t lock(uint8_t frequency) {
    PLLCSR = 0, PLLFRQ = frequency;
    stopwatch(2);
    PLLCSR = _BV(PINDIV) | _BV(PLLE);
    while (!(PLLCSR & _BV(PLOCK))) {}
    return TCNT1 / 2;
}

/* Timer 4's clock in MHz: its ticks at a prescale of 1024 in 4096 us, over 4. */
static uint16_t timer_clock(uint8_t frequency, uint8_t postscaler) {
    lock(frequency);
    PLLFRQ = frequency | postscaler << PLLTM0;
    TC4H = 3, OCR4C = 0xff, TC4H = 0, TCNT4L = 0;
    TCCR4B = 11;
    __builtin_avr_delay_cycles(16ul * 4096);
    uint16_t ticks = TCNT4L;
    ticks |= TC4H << 8;
    TCCR4B = 0;
    return (ticks + 2) / 4;
}

/* "PLL Control and Status Register" and "PLL Frequency Control Register" */
static void pll(void) {
    CHECK("PLLFRQ selects 48 MHz after reset", PLLFRQ, 4);
    PLLCSR = _BV(PLOCK);
    CHECK("PLOCK cannot be set", PLLCSR, 0);
    WITHIN("the PLL takes a while to lock", lock(4), 10, 10000);
    PLLCSR = _BV(PINDIV) | _BV(PLLE);
    CHECK("PLOCK cannot be cleared", PLLCSR, _BV(PINDIV) | _BV(PLLE) | _BV(PLOCK));
    PLLCSR = _BV(PINDIV);
    CHECK("PLOCK clears with PLLE", PLLCSR, _BV(PINDIV));

    CHECK("timer 4 on the system clock", timer_clock(4, 0), 16);
    CHECK("timer 4 on 48 MHz", timer_clock(4, 1), 48);
    CHECK("timer 4 on 48 MHz over 1.5", timer_clock(4, 2), 32);
    CHECK("timer 4 on 48 MHz over 2", timer_clock(4, 3), 24);
    CHECK("timer 4 on 40 MHz", timer_clock(3, 1), 40);
    CHECK("timer 4 on 56 MHz", timer_clock(5, 1), 56);
    CHECK("timer 4 on 72 MHz over 2", timer_clock(7, 3), 36);
    CHECK("timer 4 on 96 MHz over 1.5", timer_clock(10, 2), 64);
}

int main(void) {
    begin();
    memory(), pll();
    finish();
}
