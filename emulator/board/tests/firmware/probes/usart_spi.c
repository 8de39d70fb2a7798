/* "USART in SPI Mode". Each TX pin is wired to its RX pin. */
#include "usarts.h"

enum { UCPOL = 1, UCPHA = 2, LSB_FIRST = 4, SPI_MASTER = 0xc0 };

static uint16_t timed(uint8_t format, uint8_t ubrr) {
    open(0, 0, format, ubrr);
    uint16_t cycles = frame_time();
    close();
    return cycles;
}

/* Watches a byte as a slave in that mode would. Gives the edges of XCK, the bits in order, and what came back. */
static uint32_t watched(uint8_t mode) {
    uint8_t idle = mode & UCPOL, clock = idle, edges = 0, bits = 0;
    open(0, 0, SPI_MASTER | mode, 127);
    NOPS(2);
    DATA = 0x35;
    for (stopwatch(1); TCNT1 < 3000;) {
        if (level(u->xck) == clock) continue;
        clock ^= 1, edges++;
        if ((clock != idle) == !(mode & UCPHA)) bits = bits << 1 | level(u->tx);
    }
    uint8_t back = STATUS & RXC ? DATA : 0;
    close();
    return (uint32_t)edges << 16 | (uint16_t)bits << 8 | back;
}

static uint8_t echo(uint8_t format, uint8_t ubrr) {
    open(0, 0, format, ubrr);
    DATA = 0x35, WAIT(1000);
    uint8_t back = (STATUS & (RXC | FE | UPE)) == RXC ? DATA : 0;
    close();
    return back;
}

int main(void) {
    begin();
    EACH_USART {
        drive(u->xck, 0);
        CHECK("an SPI byte takes 8 clocks of 2 (UBRR + 1)", timed(SPI_MASTER, 9), 8 * 2 * 10);
        CHECK("SPI mode 0", watched(0), 0x103535);
        CHECK("SPI mode 1", watched(UCPHA), 0x103535);
        CHECK("SPI mode 2", watched(UCPOL), 0x103535);
        CHECK("SPI mode 3", watched(UCPOL | UCPHA), 0x103535);
        CHECK("UDORD sends the low bit first", watched(LSB_FIRST), 0x10ac35);
        CHECK("an SPI byte comes back at clk/2", echo(SPI_MASTER, 0), 0x35);
        release(u->xck);
    }
    finish();
}
