/* Conversions, on a board with 0.5 V on A0, 0.52 V on A1, 1 V on A2 and 3.3 V on A3. */
#pragma once
#include "pins.h"

/* The channel of header pin An, up to A4. */
#define CHANNEL(n) BY_CHIP(n, n, ((n) < 4 ? 7 - (n) : 1))
enum { AREF_PIN = 0x00, AVCC = 0x40, INTERNAL_LOW = 0x80, INTERNAL = 0xc0 };

/* Enabled, with 128 cycles to an ADC clock. Writing it clears ADIF. */
#define ON (_BV(ADEN) | _BV(ADIF) | 7)

/* The ideal result, or the one above it if the converter rounds. */
#define READS(name, got, ideal) WITHIN(name, got, (uint16_t)(ideal), (uint16_t)(ideal) + 1)

INLINE void await_result(void) {
    while (!(ADCSRA & _BV(ADIF))) {}
}

static void convert(uint8_t admux) {
    ADMUX = admux, ADCSRA = ON | _BV(ADSC);
    await_result();
}

/* The first result after a change of reference or gain may be wrong. */
static uint16_t measure(uint8_t admux) {
    convert(admux), convert(admux);
    return ADC;
}
