/* Asynchronous frames, bit by bit. A0 is wired to every RX pin, and the TX pins to A1 and up. */
#include "usarts.h"

enum { UBRR = 31, BIT = 16 * (UBRR + 1) };

#define VECTOR(name) BY_CHIP(USART_##name##_vect, USART0_##name##_vect, USART1_##name##_vect)

static volatile uint8_t calls;

ISR(VECTOR(UDRE)) {
    if (++calls == 3) CONTROL &= ~UDRIE;
}
ISR(VECTOR(TX)) { calls++; }
ISR(VECTOR(RX)) {
    if (++calls == 3) (void)DATA;
}

static uint8_t serve(void) {
    calls = 0;
    sei();
    NOPS(8);
    cli();
    return calls;
}

/* Puts `count` bits on RX, the lowest first. */
static void send_bits(uint16_t bits, uint8_t count) {
    stopwatch(1);
    for (uint16_t end = BIT; count--; bits >>= 1, end += BIT) {
        set(A0, bits & 1);
        while (TCNT1 < end) {}
    }
}

/* A start bit, `count` bits, and a stop bit. */
static void send(uint16_t bits, uint8_t count) { send_bits((bits | 1 << count) << 1, count + 2); }

/* The 12 bits that follow the start bit on TX, as another pin sees them. */
static uint16_t transmitted(uint8_t control, uint8_t format, uint8_t byte) {
    Pin ear = {A1.registers, A1.mask << (u - usarts)};
    uint16_t bits = 0;
    open(0, control, format, UBRR);
    DATA = byte;
    while (level(ear)) {}
    stopwatch(1);
    for (uint8_t i = 0; i < 12; i++) {
        while (TCNT1 < i * BIT + 3 * BIT / 2) {}
        bits |= level(ear) << i;
    }
    close();
    return bits;
}

/* The next frame: RXC and the error flags in the high byte, with the ninth bit as its lowest. */
static uint16_t take(void) {
    uint8_t high = (STATUS & (RXC | FE | DOR | UPE)) | (CONTROL & NINE && CONTROL & RXB8);
    return high << 8 | DATA;
}
#define GOT(flags, data) ((uint16_t)(RXC | (flags)) << 8 | (data))

static uint16_t received(uint8_t control, uint8_t format, uint16_t bits, uint8_t count) {
    open(0, control, format, UBRR), send(bits, count);
    uint16_t frame = take();
    close();
    return frame;
}

static uint16_t timed(uint8_t status, uint8_t control, uint8_t format) {
    open(status, control, format, 2);
    uint16_t cycles = frame_time();
    close();
    return cycles;
}

static void formats(void) {
    CHECK("8N1 takes 10 bits", timed(0, 0, EIGHT), 10 * 3 * 16);
    CHECK("U2X halves them", timed(U2X, 0, EIGHT), 10 * 3 * 8);
    CHECK("5N1 takes 7 bits", timed(0, 0, FIVE), 7 * 3 * 16);
    CHECK("9E2 takes 13 bits", timed(0, NINE, EIGHT | EVEN | TWO_STOPS), 13 * 3 * 16);

    CHECK("8N1 on the pin", transmitted(0, EIGHT, 0x35), 0xf35);
    CHECK("6N1 drops the high bits", transmitted(0, SIX, 0x25), 0xfe5);
    CHECK("even parity on the pin", transmitted(0, EIGHT | EVEN, 0x35), 0xe35);
    CHECK("odd parity on the pin", transmitted(0, EIGHT | ODD, 0x34), 0xe34);
    CHECK("parity leaves out unsent bits", transmitted(0, FIVE | EVEN, 0x23), 0xfc3);
    CHECK("a ninth bit of zero", transmitted(NINE, EIGHT, 0x35), 0xe35);
    CHECK("parity counts the ninth bit", transmitted(NINE | TXB8, EIGHT | ODD, 0x35), 0xd35);

    CHECK("8N1 is received", received(0, EIGHT, 0xa6, 8), GOT(0, 0xa6));
    CHECK("5N1 is received with the high bits zero", received(0, FIVE, 0x16, 5), GOT(0, 0x16));
    CHECK("nine bits are received", received(NINE, EIGHT, 0x1a6, 9), GOT(0, 0x1a6));
    CHECK("good parity", received(0, SEVEN | EVEN, 0x80 | 0x31, 8), GOT(0, 0x31));
    CHECK("bad parity sets UPE", received(0, SEVEN | ODD, 0x80 | 0x31, 8), GOT(UPE, 0x31));
    CHECK("a low stop bit sets FE", received(0, EIGHT, 0x0a6, 9), GOT(FE, 0xa6));
    CHECK("the second stop bit is not checked", received(0, EIGHT | TWO_STOPS, 0x1a6, 10), GOT(0, 0xa6));
}

/* "Transmitter Flags and Interrupts" and "Disabling the Transmitter". */
static void transmitter(void) {
    open(0, 0, EIGHT, UBRR);
    DATA = ' ', await(UDRE), stopwatch(1), DATA = ' ';
    uint8_t full = STATUS;
    await(TXC);
    uint16_t both = TCNT1;
    STATUS = 0;
    uint8_t kept = STATUS;
    STATUS = TXC;
    uint8_t cleared = STATUS;

    drive(u->tx, 0);
    uint8_t idle = level(u->tx);
    DATA = 0xff, CONTROL = 0, WAIT(5 * BIT);
    uint8_t finishing = level(u->tx);
    WAIT(8 * BIT);
    uint8_t given_back = level(u->tx);
    CONTROL = TXEN, release(u->tx), close();

    CHECK("a waiting byte clears UDRE", full, 0);
    WITHIN("TXC waits for both frames", both, 20 * BIT - 60, 21 * BIT);
    CHECK("writing zero clears neither TXC nor UDRE", kept, TXC | UDRE);
    CHECK("writing one clears TXC", cleared, UDRE);
    CHECK("the transmitter overrides PORT", idle, 1);
    CHECK("clearing TXEN lets the frame finish", finishing, 1);
    CHECK("then the pin is the port's again", given_back, 0);
}

/* Reads all there is: a digit for each frame, and then one that is 1 if any came with DOR. */
static uint32_t drain(void) {
    uint32_t frames = 0;
    uint8_t overrun = 0;
    while (STATUS & RXC) overrun |= STATUS & DOR, frames = frames << 4 | (DATA & 15);
    return frames << 4 | !!overrun;
}

/* "Receiver Error Flags", "Flushing the Receive Buffer" and "Asynchronous Clock Recovery". */
static void receiver(void) {
    open(0, 0, EIGHT, UBRR);
    send(1, 8), send(2, 8), send(3, 8);
    uint32_t three = drain();
    send(1, 8), send(2, 8), send(3, 8), send_bits(0, 1);
    uint32_t started = drain();
    send_bits(0x100 | 4, 9);
    uint8_t overrun = (started | drain()) & 1;
    send(5, 8);
    uint32_t afterwards = drain();

    send(6, 9), send(7, 8);
    uint16_t bad = take(), good = take();
    send(1, 8), CONTROL = TXEN, CONTROL = TXEN | RXEN;
    uint32_t flushed = drain();
    set(A0, 0), WAIT(BIT / 4), send_bits(0xfff, 12);
    uint32_t spike = drain();
    close();

    CHECK("the receiver holds three frames", three, 0x1230);
    CHECK("a fourth start bit sets DOR", overrun, 1);
    CHECK("the buffered frames survive it", started >> (started > 0xfff ? 8 : 4), 0x12);
    CHECK("reception is normal once they are read", afterwards, 0x50);
    CHECK("FE is buffered with its frame", bad, GOT(FE, 6));
    CHECK("and not with the next", good, GOT(0, 7));
    CHECK("clearing RXEN flushes the buffer", flushed, 0);
    CHECK("a spike is no start bit", spike, 0);
}

/* "Multi-processor Communication Mode". */
static void addressing(void) {
    open(MPCM, NINE, EIGHT, UBRR);
    send(0x001, 9), send(0x102, 9), STATUS = 0, send(0x003, 9);
    uint32_t nine = drain();
    close(), open(MPCM, 0, EIGHT | TWO_STOPS, UBRR);
    send(0x001, 9), send(0x102, 9);
    uint32_t eight = drain();
    close();
    CHECK("MPCM lets only addresses through", nine, 0x230);
    CHECK("in shorter frames the first stop bit marks an address", eight, 0x20);
}

static void interrupts(void) {
    uint8_t at_reset = STATUS;
    CONTROL = UDRIE;
    uint8_t empty = serve();
    open(0, TXCIE, EIGHT, UBRR), DATA = ' ', await(TXC);
    uint8_t sent = serve(), after_vector = STATUS;
    CONTROL |= RXCIE, send(1, 8);
    uint8_t arrived = serve();
    close();
    CHECK("UDRE is set after reset", at_reset, UDRE);
    CHECK("UDRE keeps asking before any byte is sent", empty, 3);
    CHECK("TXC asks once", sent, 1);
    CHECK("its vector clears it", after_vector, UDRE);
    CHECK("RXC keeps asking until UDR is read", arrived, 3);
}

int main(void) {
    drive(A0, 1), interrupts();
    EACH_USART formats(), transmitter(), receiver(), addressing();
    finish();
}
