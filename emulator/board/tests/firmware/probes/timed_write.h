/* Registers that change only within four cycles of an enable bit. */
#pragma once
#include "probe.h"

/* Writes `second` to the register `gap` + 2 cycles after `first`. */
#define TIMED_WRITE(target, first, gap, second)                                                         \
    __asm__ volatile("sts %0,%1\n .rept " #gap "\n nop\n .endr\n sts %0,%2" ::"n"(_SFR_MEM_ADDR(target)), \
                     "r"((uint8_t)(first)), "r"((uint8_t)(second)) : "memory")

static void set_watchdog(uint8_t bits) {
    __asm__ volatile("wdr");
    TIMED_WRITE(WDTCSR, _BV(WDCE) | _BV(WDE), 0, bits);
}

/* The bytes that wait in the USART would not survive a reset, or a change of clock. */
static void drain_usart(void) { __builtin_avr_delay_cycles(3 * 1440); }
