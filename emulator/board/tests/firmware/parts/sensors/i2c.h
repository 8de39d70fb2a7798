/* Transfers to a DS1307 on a slow bus: the TWI on A4 and A5, or with BIT_BANG, pins 4 and 5. */
#pragma once
#include "pulses.h"

#define I2C_DDR DDRD
#define I2C_PIN PIND
#define I2C_MICROS 5
#define I2C_TWBR 72
#include "../i2c_controller.h"

#define DS1307 (0x68 << 1)
#define WRITE(...) write_bytes(DS1307, (uint8_t[]){__VA_ARGS__}, sizeof (uint8_t[]){__VA_ARGS__})

/* Tells whether everything was acknowledged. */
static uint8_t write_bytes(uint8_t address, const uint8_t *bytes, uint8_t count) {
    i2c_start();
    uint8_t ok = i2c_write(address);
    while (ok && count--) ok = i2c_write(*bytes++);
    i2c_stop();
    return ok;
}

/* After a START, reads up to four of the DS1307's bytes. The last is the highest, so 12:34:56 is 0x123456. */
static uint32_t read_on(uint8_t count) {
    uint32_t bytes = 0;
    i2c_write(DS1307 | TW_READ);
    for (uint8_t byte = 0; byte < count; byte++) bytes |= (uint32_t)i2c_read(byte + 1 < count) << 8 * byte;
    i2c_stop();
    return bytes;
}

static uint32_t read_from(uint8_t pointer, uint8_t count) {
    i2c_start(), i2c_write(DS1307), i2c_write(pointer), i2c_start();
    return read_on(count);
}

static uint32_t read_time(void) { return read_from(0, 3); }

/* Year, month, date and day of the week, so Sunday 31 May 2026 is 0x26053101. */
static uint32_t read_date(void) { return read_from(3, 4); }
