/* Transfers to a screen on a fast bus, on A4 and A5. */
#pragma once
#define F_CPU 16000000
#include "probe.h"

#define I2C_DDR DDRC
#define I2C_PIN PINC
#define I2C_MICROS 1
#define I2C_TWBR 12
#include "../i2c_controller.h"

/* Writes one transfer, and tells whether all of it was acknowledged. */
#define SEND(address, ...) i2c_send(address, (const uint8_t[]){__VA_ARGS__}, sizeof (const uint8_t[]){__VA_ARGS__})

static uint8_t i2c_send(uint8_t address, const uint8_t *bytes, uint8_t count) {
    i2c_start();
    uint8_t taken = i2c_write(address << 1);
    while (count--) taken &= i2c_write(*bytes++);
    i2c_stop();
    return taken;
}

static uint8_t i2c_receive(uint8_t address) {
    i2c_start();
    i2c_write(address << 1 | 1);
    uint8_t byte = i2c_read(0);
    i2c_stop();
    return byte;
}
