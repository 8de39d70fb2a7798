/* "Reset and Interrupt Handling" and "External Interrupts". The pins are outputs, and so raise their own requests. */
#include "pins.h"
#include <avr/sleep.h>

#define PCINT0_PIN P(B, 0)

static volatile uint8_t calls, seen, polled;
static volatile uint16_t order;

/* The main program keeps its progress in GPIOR0. */
static void note(uint8_t vector) { order = order << 4 | vector, calls++, seen = GPIOR0; }

ISR(INT0_vect) {
    note(1);
    if (calls == 5) EIMSK = 0;
}
ISR(PCINT0_vect) { note(2); }
ISR(TIMER0_COMPA_vect) { note(3); }
ISR(TIMER0_OVF_vect) { note(4); }
ISR(TIMER1_OVF_vect) {
    TCNT0 = 250, TCCR0B = 1;
    NOPS(10);
    polled = TIFR0 & _BV(TOV0), TCCR0B = 0;
}
/* Reads the time into r25. */
ISR(TIMER0_COMPB_vect, ISR_NAKED) { __asm__ volatile("in r25,%0\n reti" ::IO(TCNT0)); }

/* Lets every pending request be served, and says which were, a digit for each. */
static uint16_t serve(void) {
    order = calls = 0;
    sei();
    NOPS(12);
    cli();
    return order;
}

/* Sets all three flags of timer 0. */
static void raise_timer0(void) {
    TCNT0 = 250, TCCR0B = 1;
    NOPS(20);
    TCCR0B = 0;
}

static void entry_and_return(void) {
    uint8_t before, inside, after;
    raise_timer0();
    TIMSK0 = _BV(OCIE0B), TCCR0B = 1;
    __asm__ volatile("sei\n in %0,%3\n in %2,%3\n cli\n mov %1,r25"
                     : "=&r"(before), "=&r"(inside), "=&r"(after) : IO(TCNT0) : "r25");
    TIMSK0 = 0, TCCR0B = 0;
    /* Less the `in` before each, and the vector's jmp. */
    CHECK("cycles to enter", (uint8_t)(inside - before) - 1 - 3, 4 + WIDE_PC);
    CHECK("cycles of reti", (uint8_t)(after - inside) - 1, 4 + WIDE_PC);

    raise_timer0();
    TIMSK0 = _BV(TOIE0), SMCR = _BV(SE), calls = 0;
    __asm__ volatile("sei\n sleep\n cli" ::: "memory");
    CHECK("sei, sleep, cli serves a pending request", calls, 1);
}

/* Moves an overflow across a cli, one cycle at a time. */
static void around_cli(void) {
    uint8_t late = 0, lost = 0, taken = 0;
    for (uint8_t start = 240; start; start++) {
        TIFR0 = 0xff, TIMSK0 = _BV(TOIE0), TCNT0 = start, calls = seen = GPIOR0 = 0;
        __asm__ volatile("sei\n out %0,%1\n .rept 8\n nop\n .endr\n cli\n out %2,%1\n .rept 16\n nop\n .endr"
                         ::IO(TCCR0B), "r"((uint8_t)1), IO(GPIOR0) : "memory");
        TCCR0B = 0;
        late += seen, taken += calls;
        lost += !calls && !(TIFR0 & _BV(TOV0));
    }
    WITHIN("the sweep has overflows on both sides of cli", taken, 1, 15);
    CHECK("nothing is taken after cli", late, 0);
    CHECK("a request that cli shuts out stays pending", lost, 0);
}

static void pending(void) {
    drive(INT0_PIN, 0), drive(PCINT0_PIN, 0);
    EICRA = 3, EIFR = 0xff, EIMSK = 1, PCMSK0 = 1, PCICR = 1, TIMSK0 = _BV(TOIE0) | _BV(OCIE0A);
    raise_timer0(), set(PCINT0_PIN, 1), set(INT0_PIN, 1);
    CHECK("requests are served by vector, not by arrival", serve(), 0x1234);
    CHECK("each vector clears its flag", serve(), 0);

    raise_timer0();
    TIFR0 = 0;
    CHECK("writing zero clears no flag", TIFR0, 7);
    TIFR0 = _BV(OCF0A);
    CHECK("writing one clears that flag alone", TIFR0, _BV(OCF0B) | _BV(TOV0));
    CHECK("a cleared flag's request is withdrawn", serve(), 0x4);

    TIMSK0 = 0, raise_timer0();
    CHECK("a masked flag is not served", serve(), 0);
    TIMSK0 = _BV(TOIE0);
    CHECK("it is served once enabled", serve(), 0x4);

    stopwatch(1);
    TCNT1 = 0xfffe, TIMSK1 = _BV(TOIE1);
    CHECK("a request made inside a handler waits for its end", serve(), 0x4);
    CHECK("a handler can poll another flag", polled, _BV(TOV0));
    TIMSK0 = TIMSK1 = PCICR = EIMSK = 0;
}

static void low_level(void) {
    EICRA = 0, EIFR = 0xff;
    set(INT0_PIN, 0);
    CHECK("a low level sets no flag", EIFR & 1, 0);
    set(INT0_PIN, 1), EIMSK = 1;
    CHECK("a low level that has ended is forgotten", serve(), 0);
    set(INT0_PIN, 0), set(INT0_PIN, 1);
    CHECK("it is forgotten also when only I was clear", serve(), 0);

    /* The handler gives up at its fifth call, and notes how many of these instructions had run by then. */
    set(INT0_PIN, 0), calls = GPIOR0 = 0;
    __asm__ volatile("sei\n .irp n,0,1,2,3,4,5,6\n sbi %0,\\n\n .endr\n cli" ::IO(GPIOR0) : "memory");
    CHECK("a low level is served again and again", calls, 5);
    CHECK("one instruction runs after each reti", seen, 0x1f);
}

/* Whether INTF0 is set by holding the pin low, by a rise, by holding it high and by a fall: a digit for each. */
static uint16_t sensed(uint8_t sense) {
    uint16_t flags = 0;
    set(INT0_PIN, 0), EICRA = sense;
    for (uint8_t step = 0; step < 4; step++) {
        EIFR = 1, set(INT0_PIN, step == 1 || step == 2);
        flags = flags << 4 | (EIFR & 1);
    }
    return flags;
}

static void edges(void) {
    CHECK("INT0 on any change", sensed(1), 0x0101);
    CHECK("INT0 on a fall", sensed(2), 0x0001);
    CHECK("INT0 on a rise", sensed(3), 0x0100);

    PCIFR = 1, set(PCINT0_PIN, 1);
    CHECK("rewriting a level is no pin change", PCIFR & 1, 0);
    PCINT0_PIN.registers[1] = 0;
    NOPS(8);
    CHECK("nor is going from a high output to a pull-up", PCIFR & 1, 0);
    drive(P(B, 1), 1);
    CHECK("nor is a change of a masked pin", PCIFR & 1, 0);
    drive(PCINT0_PIN, 0);
    CHECK("a fall is a pin change", PCIFR & 1, 1);
}

int main(void) {
    begin();
    entry_and_return(), around_cli(), pending(), low_level(), edges();
    finish();
}
