/* The other device on a two-wire bus, in software: PB4 is wired to SDA and PB5 to SCL, and both have pull-ups. */
#pragma once
#include <util/twi.h>

#include "probe.h"

#define SDA _BV(PB4)
#define SCL _BV(PB5)
#define ACK 0
#define NACK 1
/* The nine bits of a packet. A device that only listens sends ones. */
#define PACKET(byte, acknowledge) ((byte) << 1 | (acknowledge))
#define LISTEN(acknowledge) PACKET(0xff, acknowledge)
#define NO_TWINT 1

static void pause(void) { __builtin_avr_delay_cycles(60); }
static void pull(uint8_t lines) { DDRB |= lines; }
static void release(uint8_t lines) { DDRB &= ~lines; }
static uint8_t bus(void) { return PINB & (SDA | SCL); }

/* Gives up in the end, so that a stuck bus fails a check. */
static void await(uint8_t line, uint8_t level) {
    for (uint16_t patience = 5000; (PINB & line) != level && patience; patience--) {}
}

/* Clears TWINT, which starts the TWI's next step. */
static void proceed(uint8_t bits) { TWCR = _BV(TWINT) | _BV(TWEN) | bits; }

static uint8_t status(void) {
    for (uint16_t patience = 5000; patience; patience--)
        if (TWCR & _BV(TWINT)) return TW_STATUS;
    return NO_TWINT;
}

/* Takes part in a packet that the TWI clocks, and returns what was on the bus. */
static uint16_t slave_packet(uint16_t out) {
    uint16_t in = 0;
    for (uint16_t bit = 0x100; bit; bit >>= 1) {
        out & bit ? release(SDA) : pull(SDA);
        await(SCL, SCL);
        if (PINB & SDA) in |= bit;
        await(SCL, 0);
    }
    release(SDA);
    return in;
}

static void raise_clock(void) { pause(), release(SCL), await(SCL, SCL), pause(); }

static uint8_t master_bit(uint8_t high) {
    high ? release(SDA) : pull(SDA);
    raise_clock();
    high = !!(PINB & SDA);
    pull(SCL);
    return high;
}

/* Clocks a packet, and returns what was on the bus. */
static uint16_t master_packet(uint16_t out) {
    uint16_t in = 0;
    for (uint16_t bit = 0x100; bit; bit >>= 1) in = in << 1 | master_bit(!!(out & bit));
    release(SDA);
    return in;
}

static void master_start(void) { release(SDA), raise_clock(), pull(SDA), pause(), pull(SCL); }
static void master_stop(void) { pull(SDA), raise_clock(), release(SDA), pause(); }
