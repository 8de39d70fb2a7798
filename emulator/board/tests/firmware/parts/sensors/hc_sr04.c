/* An HC-SR04 at 400 cm with TRIG on pin 4 and ECHO on pin 2, and one at 2 cm with both on pin 5. */
#include "pulses.h"

static volatile uint16_t edges[2];
static volatile uint8_t edge_count;

ISR(INT0_vect) { edges[edge_count++ & 1] = TCNT1; }

/* High for exactly 10 µs, of which CBI takes 2 cycles. */
#define TRIGGER(pin) (PORTD |= _BV(pin), __builtin_avr_delay_cycles(158), PORTD &= ~_BV(pin))

int main(void) {
    begin();
    DDRD = _BV(4);
    start_timing();
    CHECK("no echo unasked", time_level(2, 0), ENDLESS);
    PORTD |= _BV(4);
    start_timing();
    CHECK("no echo until TRIG falls", time_level(2, 0), ENDLESS);

    PORTD &= ~_BV(4);
    start_timing();
    uint16_t burst = time_level(2, 0), echo = time_level(2, 1);
    WITHIN("the echo follows eight cycles of 40 kHz", burst, 2 * 200, 2 * 500);
    ABOUT_MICROS("58 us a centimetre", echo, 58 * 400);

    EICRA = _BV(ISC00), EIFR = _BV(INTF0), EIMSK = _BV(INT0);
    sei();
    TRIGGER(4);
    _delay_ms(5);
    TRIGGER(4);
    _delay_ms(40);
    CHECK("a trigger during the echo is ignored", edge_count, 2);
    ABOUT_MICROS("timed by interrupts", (uint16_t)(edges[1] - edges[0]), 58 * 400);

    DDRD |= _BV(5);
    TRIGGER(5);
    DDRD &= ~_BV(5);
    start_timing();
    time_level(5, 0);
    echo = time_level(5, 1);
    uint16_t quiet = time_level(5, 0);
    ABOUT_MICROS("on one pin", echo, 58 * 2);
    CHECK("its own echo does not trigger it", quiet, ENDLESS);
    finish();
}
