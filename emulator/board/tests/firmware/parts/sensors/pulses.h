/* Times the levels on port D with Timer 1, in half microseconds. Polling makes each time uncertain by 1 µs. */
#pragma once
#define F_CPU 16000000
#include <util/delay.h>

#include "probe.h"

#define ENDLESS 0xffff
#define ABOUT_MICROS(name, got, micros) WITHIN(name, got, 2UL * (micros) - 2, 2UL * (micros) + 2)

static uint16_t last_edge;

static void start_timing(void) {
    stopwatch(_BV(CS11));
    TIFR1 = _BV(TOV1);
    last_edge = 0;
}

/* Waits for a pin to leave a level. Gives the time since the edge before, or ENDLESS 32 ms after the start. */
static inline __attribute__((always_inline)) uint16_t time_level(uint8_t pin, uint8_t high) {
    while (!(PIND & _BV(pin)) == !high)
        if (TIFR1 & _BV(TOV1)) return ENDLESS;
    uint16_t now = TCNT1, length = now - last_edge;
    last_edge = now;
    return length;
}
