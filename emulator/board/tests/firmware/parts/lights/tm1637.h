/* The TM1637 bus, with CLK on PB0 and DIO on PB1. Lines are only pulled low, so the module must pull them up. */
#pragma once
#include <avr/io.h>

enum { CLK = 1, DIO = 2 };

static void line(uint8_t pin, uint8_t high) {
    if (high) DDRB &= ~pin; else DDRB |= pin;
    __builtin_avr_delay_cycles(16);
}

/* Sends nine clocks, and gives DIO's level during each: the first in bit 0, and the acknowledge in bit 8. */
static uint16_t exchange(uint8_t byte) {
    uint16_t seen = 0;
    for (uint16_t bit = 1; bit <= 0x100; bit <<= 1) {
        line(CLK, 0), line(DIO, !!((0x100 | byte) & bit)), line(CLK, 1);
        if (PINB & DIO) seen |= bit;
    }
    line(CLK, 0);
    return seen;
}

static void start(void) { line(DIO, 0); }

static void stop(void) { line(CLK, 0), line(DIO, 0), line(CLK, 1), line(DIO, 1); }

static void transfer(const uint8_t *bytes, uint8_t count) {
    start();
    while (count--) exchange(*bytes++);
    stop();
}

#define SEND(...) transfer((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
