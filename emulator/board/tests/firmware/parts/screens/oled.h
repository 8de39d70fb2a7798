/* An SSD1306 at 0x3c. */
#pragma once
#include "i2c.h"

#define COMMANDS(...) SEND(0x3c, 0x00, __VA_ARGS__)
#define DATA(...) SEND(0x3c, 0x40, __VA_ARGS__)

/* Upright, with the charge pump and the display on. */
static void initialise(void) { COMMANDS(0xa1, 0xc8, 0x8d, 0x14, 0xaf); }

/* In page mode. It clears the other seven dots of the byte. */
static void plot(uint8_t x, uint8_t y) {
    COMMANDS(0xb0 | y / 8, x & 15, 0x10 | x >> 4);
    DATA(1 << y % 8);
}
