/* The TWI as a master, against a slave and a rival master in software. */
#include "twi_bus.h"

#define OTHER 0xa6
#define OWN 0x52

static volatile uint8_t entries;

ISR(TWI_vect) {
    if (++entries == 3) TWCR = _BV(TWEN);
}

static uint8_t start(void) { return proceed(_BV(TWSTA)), status(); }
static uint16_t send(uint8_t byte, uint8_t answer) { return TWDR = byte, proceed(0), slave_packet(LISTEN(answer)); }
static void stop(void) { proceed(_BV(TWSTO)), status(); }

/* "Master Transmitter Mode" */
static void transmitter(void) {
    CHECK("TWSR has no state after reset", TWSR, TW_NO_INFO);
    CHECK("TWDR and TWAR after reset", TWDR << 1 | (TWAR == 0xfe), 0x1ff);
    TWBR = 200;
    proceed(_BV(TWSTA));
    await(SDA, 0);
    CHECK("START is SDA falling while SCL is high", bus(), SCL);
    CHECK("START reports 0x08", status(), TW_START);
    CHECK("TWSTA stays set", TWCR & _BV(TWSTA), _BV(TWSTA));
    CHECK("SCL is held low while TWINT is set", bus() & SCL, 0);

    TWCR = _BV(TWEN) | _BV(TWIE);
    sei();
    NOPS(8);
    cli();
    CHECK("the vector leaves TWINT set, so it is entered again", entries, 3);
    CHECK("writing zero leaves TWINT set", status(), TW_START);

    CHECK("the address is on the bus", send(OTHER, ACK), PACKET(OTHER, ACK));
    CHECK("SLA+W with ACK", status(), TW_MT_SLA_ACK);
    CHECK("the data is on the bus", send(0x39, ACK), PACKET(0x39, ACK));
    CHECK("data with ACK", status(), TW_MT_DATA_ACK);
    send(0xc4, NACK);
    CHECK("data with NACK", status(), TW_MT_DATA_NACK);

    proceed(_BV(TWSTA));
    await(SCL, SCL), await(SDA, 0);
    CHECK("a repeated START is SDA falling while SCL is high", bus(), SCL);
    CHECK("a repeated START reports 0x10", status(), TW_REP_START);
    send(OTHER, NACK);
    CHECK("SLA+W with NACK", status(), TW_MT_SLA_NACK);

    proceed(_BV(TWSTO));
    uint8_t during = TWCR;
    await(SCL, SCL);
    uint8_t before = bus();
    CHECK("STOP does not set TWINT", status(), NO_TWINT);
    CHECK("STOP is SDA rising while SCL is high", before == SCL && bus() == (SDA | SCL), 1);
    CHECK("TWSTO is set until the STOP is sent", during & _BV(TWSTO), _BV(TWSTO));
    CHECK("TWSTO clears itself", TWCR & _BV(TWSTO), 0);
    CHECK("TWSR has no state after STOP", TWSR, TW_NO_INFO);
}

/* "Master Receiver Mode" */
static void receiver(void) {
    CHECK("START after STOP reports 0x08", start(), TW_START);
    send(OTHER | TW_READ, NACK);
    CHECK("SLA+R with NACK", status(), TW_MR_SLA_NACK);
    proceed(_BV(TWSTA) | _BV(TWSTO));
    CHECK("TWSTA with TWSTO sends STOP and then START", status(), TW_START);
    send(OTHER | TW_READ, ACK);
    CHECK("SLA+R with ACK", status(), TW_MR_SLA_ACK);
    proceed(_BV(TWEA));
    CHECK("TWEA acknowledges a byte", slave_packet(PACKET(0x6d, NACK)), PACKET(0x6d, ACK));
    CHECK("received with ACK", status(), TW_MR_DATA_ACK);
    CHECK("TWDR holds the byte", TWDR, 0x6d);
    proceed(0);
    CHECK("no TWEA, no acknowledgement", slave_packet(PACKET(0x92, NACK)), PACKET(0x92, NACK));
    CHECK("received with NACK", status(), TW_MR_DATA_NACK);
    CHECK("TWDR holds the last byte", TWDR, 0x92);
    stop();
}

static uint16_t packet_cycles(uint8_t rate, uint8_t prescaler) {
    TWBR = rate, TWSR = prescaler, TWDR = OTHER;
    stopwatch(1);
    proceed(0);
    while (!(TWCR & _BV(TWINT))) {}
    return TCNT1;
}

/* "Bit Rate Generator Unit". The margin is for the polling loop. */
static void timing(void) {
    start();
    WITHIN("a packet at 400 kHz", packet_cycles(12, 0), 9 * 40, 9 * 40 + 20);
    WITHIN("a packet at 100 kHz", packet_cycles(72, 0), 9 * 160, 9 * 160 + 20);
    WITHIN("a packet with TWPS 1", packet_cycles(20, 1), 9 * 176, 9 * 176 + 20);
    WITHIN("a packet with TWPS 2", packet_cycles(20, 2), 9 * 656, 9 * 656 + 20);
    WITHIN("a packet with TWPS 3", packet_cycles(20, 3), 9 * 2576, 9 * 2576 + 20);
    TWBR = 200, TWSR = 0;

    pull(SCL);
    TWDR = 0x5a;
    proceed(0);
    CHECK("a slave that holds SCL holds the master", status(), NO_TWINT);
    CHECK("TWSR has no state during a packet", TWSR, TW_NO_INFO);
    TWDR = 0xff;
    CHECK("writing TWDR during a packet sets TWWC", TWCR & _BV(TWWC), _BV(TWWC));
    release(SCL);
    CHECK("the stretched packet is whole", slave_packet(LISTEN(ACK)), PACKET(0x5a, ACK));
    CHECK("the stretched packet is acknowledged", status(), TW_MT_DATA_ACK);
    TWDR = 0;
    CHECK("writing TWDR with TWINT set clears TWWC", TWCR & _BV(TWWC), 0);
    TWCR = _BV(TWINT);
    pause();
    CHECK("clearing TWEN lets go of the bus", bus(), SDA | SCL);
}

/* The TWI sends `own` while a faster master sends `rival`. */
static uint16_t contend(uint8_t own, uint16_t rival, uint8_t bits) {
    pull(SCL);
    TWDR = own;
    proceed(bits);
    return master_packet(rival);
}

static void give_way(void) { proceed(_BV(TWEA)), master_stop(), proceed(_BV(TWEA)); }

/* "Multi-master Systems and Arbitration" */
static void arbitration(void) {
    TWAR = OWN | _BV(TWGCE);
    start();
    CHECK("the winner's address is unharmed", contend(OTHER, PACKET(0x9e, NACK), _BV(TWEA)), PACKET(0x9e, NACK));
    CHECK("arbitration lost in the address", status(), TW_MT_ARB_LOST);
    CHECK("START waits while the bus is busy", start(), NO_TWINT);
    master_stop();
    CHECK("START follows the other master's STOP", status(), TW_START);

    send(OTHER, ACK), status();
    contend(0x81, PACKET(0x80, ACK), 0);
    CHECK("arbitration lost in the data", status(), TW_MT_ARB_LOST);
    give_way();

    start(), send(OTHER | TW_READ, ACK), status();
    contend(0xff, LISTEN(ACK), 0);
    CHECK("arbitration lost in the NACK bit", status(), TW_MR_ARB_LOST);
    give_way();

    start();
    CHECK("the loser answers to its address", contend(OTHER, PACKET(OWN, NACK), _BV(TWEA)), PACKET(OWN, ACK));
    CHECK("lost, and addressed to receive", status(), TW_SR_ARB_LOST_SLA_ACK);
    give_way();

    start();
    contend(OTHER, PACKET(0, NACK), _BV(TWEA));
    CHECK("lost to a general call", status(), TW_SR_ARB_LOST_GCALL_ACK);
    give_way();

    start();
    contend(OTHER, PACKET(OWN | TW_READ, NACK), _BV(TWEA));
    CHECK("lost, and addressed to transmit", status(), TW_ST_ARB_LOST_SLA_ACK);
    TWDR = 0x3c;
    proceed(0);
    CHECK("the loser transmits as a slave", master_packet(LISTEN(NACK)), PACKET(0x3c, NACK));
    give_way();
}

int main(void) {
    begin();
    transmitter(), receiver(), timing(), arbitration();
    finish();
}
