/* "External Clock Source" and "Input Capture Unit". A0 is wired to each Tn and ICPn pin that has a header. */
#include "timers.h"

static uint8_t on_header(Pin pin) {
    return BY_CHIP(1, pin.registers == &PINL || (pin.registers == &PIND && pin.mask == _BV(7)), 1);
}

/* A pin with no header drives itself, which the datasheet allows. */
static Pin driver(Pin pin) {
    if (on_header(pin)) pin = A0;
    drive(pin, 0);
    return pin;
}

static void external_clock(void) {
    Pin pin = driver(t->clock);
    prepare(0, 2, 100), TCCRB = 7;
    for (uint8_t edge = 1; edge <= 7; edge++) set(pin, edge & 1);
    CHECK("selection 7 counts rises", load(TCNT), 4);
    CHECK("an external clock makes matches", TIFR & OCFA, OCFA);
    TCCRB = 6;
    for (uint8_t edge = 0; edge < 5; edge++) set(pin, edge & 1);
    CHECK("selection 6 counts falls", load(TCNT), 4 + 3);

    /* The counter moves 2.5 to 3.5 cycles after the edge. Each ld reads in its second cycle. */
    uint8_t after_2, after_3;
    prepare(0, 0, 0), TCCRB = 7;
    __asm__ volatile("st %a1,%2\n nop\n ld %0,%a3"
                     : "=r"(after_2) : "e"(pin.registers), "r"(pin.mask), "e"(address(TCNT)));
    set(pin, 0), store(TCNT, 0);
    __asm__ volatile("st %a1,%2\n nop\n nop\n ld %0,%a3"
                     : "=r"(after_3) : "e"(pin.registers), "r"(pin.mask), "e"(address(TCNT)));
    CHECK("an edge is not counted after 2 cycles", after_2, 0);
    CHECK("it is counted after 3", after_3, 1);
    TCCRB = 0, set(pin, 0);
}

/* What is captured when the pin toggles just after the counter, at full speed, is set to zero. */
static uint16_t latency(Pin pin, uint8_t control) {
    set(pin, 0), TCCRB = control | _BV(ICES1) | 1, address(TCNT)[1] = 0;
    __asm__ volatile("st %a0,r1\n st %a1,%2" ::"e"(address(TCNT)), "e"(pin.registers), "r"(pin.mask));
    NOPS(12);
    return load(ICR);
}

static uint8_t captures_pulse(Pin pin, uint8_t control) {
    set(pin, 0), TCCRB = control | _BV(ICES1) | 1, TIFR = 0xff;
    __asm__ volatile("st %a0,%1\n nop\n st %a0,%1" ::"e"(pin.registers), "r"(pin.mask));
    NOPS(12);
    return TIFR & ICF;
}

static void capture(void) {
    Pin pin = driver(t->capture);
    prepare(0, 0, 0), TCCRB = _BV(ICES1), store(TCNT, 0x1234), TIFR = 0xff;
    set(pin, 1);
    CHECK("a rise copies the count", load(ICR), 0x1234);
    CHECK("and sets ICF", TIFR, ICF);
    store(TCNT, 0x2345), TIFR = 0xff, set(pin, 0);
    CHECK("the other edge does nothing", TIFR + load(ICR), 0x1234);
    TCCRB = 0, set(pin, 1), set(pin, 0);
    CHECK("a fall copies the count without ICES", load(ICR), 0x2345);
    store(TCNT, 0x3456), set(pin, 1), set(pin, 0);
    CHECK("a capture overwrites one that was not read", load(ICR), 0x3456);

    /* The edge comes at a count of 2, and the detector is that of the Tn pin. */
    uint16_t plain = latency(pin, 0);
    WITHIN("the capture follows the edge within 3.5 cycles", plain, 2 + 2, 2 + 3);
    CHECK("the noise canceller adds 4 cycles", latency(pin, _BV(ICNC1)) - plain, 4);
    CHECK("a pulse of 3 cycles is captured", captures_pulse(pin, 0), ICF);
    CHECK("but not through the noise canceller", captures_pulse(pin, _BV(ICNC1)), 0);

    prepare(14, 0, 0), store(ICR, 500), step(7), TIFR = 0xff;
    set(pin, 1), set(pin, 0);
    CHECK("the pin is ignored while ICR is TOP", TIFR + load(ICR), 500);
}

int main(void) {
    begin();
    EACH_TIMER {
        if (t->clock.mask) external_clock();
        if (t->capture.mask) capture();
    }
    finish();
}
