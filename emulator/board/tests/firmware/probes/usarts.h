/* The USARTs of each chip behind one interface. The first also carries the report, so a probe
 * gathers its results between `open` and `close`, and checks them afterwards. */
#pragma once
#include "pins.h"

typedef struct {
    volatile uint8_t *registers; /* UCSRnA, which the others follow */
    Pin tx, xck;
} Usart;

static const Usart usarts[] = {
#if defined __AVR_ATmega328P__
    {&UCSR0A, AT(D, 1), AT(D, 4)},
#elif defined __AVR_ATmega2560__
    {&UCSR0A, AT(E, 1), AT(E, 2)},
    {&UCSR1A, AT(D, 3), AT(D, 5)},
    {&UCSR2A, AT(H, 1), AT(H, 2)},
    {&UCSR3A, AT(J, 1), AT(J, 2)},
#else
    {&UCSR1A, AT(D, 3), AT(D, 5)},
#endif
};

/* The USART under test. */
static const Usart *u = usarts;
#define EACH_USART for (u = usarts; u < usarts + COUNT(usarts) && (HEADING("USART", u - usarts), 1); u++)

#define STATUS (u->registers[0])
#define CONTROL (u->registers[1])
#define FORMAT (u->registers[2])
#define DATA (u->registers[6])
enum { MPCM = 1, U2X = 2, UPE = 4, DOR = 8, FE = 16, UDRE = 32, TXC = 64, RXC = 128 };
enum { TXB8 = 1, RXB8 = 2, NINE = 4, TXEN = 8, RXEN = 16, UDRIE = 32, TXCIE = 64, RXCIE = 128 };
enum { FIVE = 0, SIX = 2, SEVEN = 4, EIGHT = 6, TWO_STOPS = 8, EVEN = 0x20, ODD = 0x30 };

static void configure(uint8_t status, uint8_t control, uint8_t format, uint16_t ubrr) {
    CONTROL = 0, STATUS = TXC | status, FORMAT = format;
    u->registers[5] = ubrr >> 8, u->registers[4] = ubrr;
    CONTROL = control;
}

static void open(uint8_t status, uint8_t control, uint8_t format, uint16_t ubrr) {
    WAIT(4000); /* The last two frames of the report. */
    configure(status, control | TXEN | RXEN, format, ubrr);
}

static void close(void) {
    WAIT(20000);
    configure(0, TXEN, EIGHT, 8);
    put('\n');
}

static void await(uint8_t flag) {
    while (!(STATUS & flag)) {}
}

/* Cycles for each of a run of frames, to the nearest one. */
static uint16_t frame_time(void) {
    for (uint8_t i = 0; i < 3; i++) await(UDRE), DATA = ' ';
    await(UDRE), stopwatch(1);
    for (uint8_t i = 0; i < 64; i++) DATA = ' ', await(UDRE);
    return (TCNT1 + 16) / 64;
}
