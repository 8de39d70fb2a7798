/* An I2C controller: the TWI at the rate I2C_TWBR, or with BIT_BANG, bits 4 (SDA) and 5 (SCL) of the port that
 * I2C_DDR and I2C_PIN name, with I2C_MICROS between edges. */
#pragma once
#include <util/delay.h>
#include <util/twi.h>

#ifdef BIT_BANG
#define SDA _BV(4)
#define SCL _BV(5)

/* Inlined, so that the fast bus is as fast as the LCD probe needs to time the busy flag. */
__attribute__((always_inline)) static inline void set_line(uint8_t line, uint8_t high) {
    I2C_DDR = high ? I2C_DDR & ~line : I2C_DDR | line;
    /* A target may stretch the clock. */
    while (high && line == SCL && !(I2C_PIN & SCL)) {}
    _delay_us(I2C_MICROS);
}

static uint8_t clock_bit(uint8_t high) {
    set_line(SDA, high), set_line(SCL, 1);
    high = !!(I2C_PIN & SDA);
    set_line(SCL, 0);
    return high;
}

static uint8_t clock_byte(uint8_t byte) {
    for (uint8_t bit = 0; bit < 8; bit++) byte = byte << 1 | clock_bit(byte & 0x80);
    return byte;
}

static void i2c_start(void) { set_line(SDA, 1), set_line(SCL, 1), set_line(SDA, 0), set_line(SCL, 0); }
static void i2c_stop(void) { set_line(SDA, 0), set_line(SCL, 1), set_line(SDA, 1); }
static uint8_t i2c_write(uint8_t byte) { return clock_byte(byte), !clock_bit(1); }

static uint8_t i2c_read(uint8_t more) {
    uint8_t byte = clock_byte(0xff);
    clock_bit(!more);
    return byte;
}
#else
static uint8_t twi_step(uint8_t bits) {
    TWBR = I2C_TWBR;
    TWCR = _BV(TWINT) | _BV(TWEN) | bits;
    while (!(TWCR & _BV(TWINT))) {}
    return TW_STATUS;
}

static void i2c_start(void) { twi_step(_BV(TWSTA)); }

static void i2c_stop(void) {
    TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
    while (TWCR & _BV(TWSTO)) {}
}

static uint8_t i2c_write(uint8_t byte) {
    TWDR = byte;
    uint8_t status = twi_step(0);
    return status == TW_MT_SLA_ACK || status == TW_MR_SLA_ACK || status == TW_MT_DATA_ACK;
}

static uint8_t i2c_read(uint8_t more) { return twi_step(more ? _BV(TWEA) : 0), TWDR; }
#endif
