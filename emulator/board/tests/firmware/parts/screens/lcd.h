/* An HD44780 on four data lines, on eight with EIGHT_BITS, or on a PCF8574 at the address BACKPACK.
 * RS, RW and E are pins 8 to 10. D0 to D3 are A0 to A3, and D4 to D7 are pins 4 to 7. */
#pragma once
#include "i2c.h"

enum { RS = 1, RW = 2, E = 4, BACKLIGHT = 8 };

/* One pulse of E, which gives what was on the data lines. */
static uint8_t pulse(uint8_t control, uint8_t data) {
#ifdef BACKPACK
    uint8_t port = control | BACKLIGHT | (control & RW ? 0xf0 : data & 0xf0);
    SEND(BACKPACK, port, port | E);
    if (control & RW) data = i2c_receive(BACKPACK);
    SEND(BACKPACK, port);
#else
    DDRD = control & RW ? 0 : 0xf0, DDRC = control & RW ? 0 : 0x0f, DDRB = RS | RW | E;
    PORTD = data & 0xf0, PORTC = data & 0x0f, PORTB = control;
    PORTB = control | E;
    _delay_us(0.5);
    data = (PIND & 0xf0) | (PINC & 0x0f);
    PORTB = control;
#endif
    return data;
}

static uint8_t transfer(uint8_t control, uint8_t byte) {
#ifdef EIGHT_BITS
    return pulse(control, byte);
#else
    uint8_t top = pulse(control, byte) & 0xf0;
    return top | pulse(control, byte << 4) >> 4;
#endif
}

static void command(uint8_t byte) {
    transfer(0, byte);
    if (byte < 4) _delay_us(1520);
    _delay_us(37);
}

static void data(uint8_t byte) {
    transfer(RS, byte);
    _delay_us(37);
}

static void print(const char *text) {
    while (*text) data(*text++);
}

static uint8_t status(void) { return transfer(RW, 0); }

static uint8_t read_data(void) {
    uint8_t byte = transfer(RS | RW, 0);
    _delay_us(37);
    return byte;
}

/* Figures 23 and 24 of the datasheet, and then two lines with the display on. */
static void initialise(void) {
    _delay_ms(15);
    pulse(0, 0x30), _delay_ms(4.1), pulse(0, 0x30), _delay_us(100), pulse(0, 0x30), _delay_us(37);
#ifdef EIGHT_BITS
    command(0x38);
#else
    pulse(0, 0x20), _delay_us(37), command(0x28);
#endif
    command(0x0c), command(0x01), command(0x06);
}
