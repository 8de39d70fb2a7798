/* The TWI as a slave, against a master in software. */
#include "twi_bus.h"

#define OWN 0x52

/* These return the acknowledge bit. */
static uint8_t write(uint8_t byte) { return master_packet(PACKET(byte, NACK)) & 1; }
static uint8_t address(uint8_t byte) { return master_start(), write(byte); }

static void listen(void) { proceed(_BV(TWEA)); }
static void hang_up(void) { listen(), master_stop(), listen(); }

static uint8_t answer_to(uint8_t byte) {
    uint8_t answer = address(byte);
    hang_up();
    return answer;
}

/* "Address Match Unit" */
static void addresses(void) {
    TWAR = OWN;
    proceed(0);
    CHECK("no answer without TWEA", answer_to(OWN), NACK);
    CHECK("no answer to another address", address(OWN ^ 2), NACK);
    CHECK("no answer to data that looks like the address", write(OWN), NACK);
    master_stop();
    CHECK("another slave's transfer does not set TWINT", status(), NO_TWINT);
    CHECK("no answer to a general call without TWGCE", answer_to(0), NACK);
    TWAMR = 0x06;
    CHECK("TWAMR hides address bits", answer_to(OWN ^ 0x06), ACK);
    CHECK("TWAMR leaves the other bits", answer_to(OWN ^ 0x08), NACK);
    TWAMR = 0;
}

/* "Slave Receiver Mode" */
static void receiver(void) {
    CHECK("its own address is acknowledged", address(OWN), ACK);
    CHECK("addressed to receive", status(), TW_SR_SLA_ACK);
    CHECK("TWDR holds the address", TWDR, OWN);
    release(SCL), pause();
    CHECK("the slave holds SCL while TWINT is set", bus() & SCL, 0);
    pull(SCL), listen();
    CHECK("data is acknowledged", write(0xb1), ACK);
    CHECK("data with ACK", status(), TW_SR_DATA_ACK);
    CHECK("TWDR holds the data", TWDR, 0xb1);
    listen(), master_stop();
    CHECK("STOP while addressed", status(), TW_SR_STOP);

    listen(), address(OWN), listen(), master_start();
    CHECK("repeated START while addressed", status(), TW_SR_STOP);
    release(SCL), pause();
    CHECK("the slave holds SCL after a repeated START", bus() & SCL, 0);
    pull(SCL), listen();
    CHECK("addressed again after a repeated START", write(OWN), ACK);
    proceed(0);
    CHECK("no TWEA, no acknowledgement", write(0x4e), NACK);
    CHECK("data with NACK", status(), TW_SR_DATA_NACK);
    CHECK("TWDR holds the refused data", TWDR, 0x4e);
    listen();
    CHECK("after NACK the slave is not addressed", write(0x11), NACK);
    master_stop();
    CHECK("STOP after NACK does not set TWINT", status(), NO_TWINT);
}

static void general_call(void) {
    TWAR = OWN | _BV(TWGCE);
    CHECK("a general call is acknowledged", address(0), ACK);
    CHECK("addressed by a general call", status(), TW_SR_GCALL_ACK);
    listen(), write(0x06);
    CHECK("general call data with ACK", status(), TW_SR_GCALL_DATA_ACK);
    proceed(0), write(0x07);
    CHECK("general call data with NACK", status(), TW_SR_GCALL_DATA_NACK);
    hang_up();
}

static uint8_t read(uint8_t byte, uint8_t bits, uint8_t answer) {
    TWDR = byte;
    proceed(bits);
    return master_packet(LISTEN(answer)) >> 1;
}

/* "Slave Transmitter Mode" */
static void transmitter(void) {
    CHECK("SLA+R is acknowledged", address(OWN | TW_READ), ACK);
    CHECK("addressed to transmit", status(), TW_ST_SLA_ACK);
    CHECK("the first byte is on the bus", read(0x2b, _BV(TWEA), ACK), 0x2b);
    CHECK("sent with ACK", status(), TW_ST_DATA_ACK);
    CHECK("the second byte is on the bus", read(0xd4, _BV(TWEA), NACK), 0xd4);
    CHECK("sent with NACK", status(), TW_ST_DATA_NACK);
    listen(), master_stop();
    CHECK("STOP after a read does not set TWINT", status(), NO_TWINT);

    address(OWN | TW_READ), read(0x00, 0, ACK);
    CHECK("the last byte sent with ACK", status(), TW_ST_LAST_DATA);
    CHECK("a master that reads on gets ones", read(0x00, _BV(TWEA), NACK), 0xff);
    hang_up();
}

/* "Miscellaneous States" */
static void errors(void) {
    address(OWN), listen();
    master_bit(1), master_bit(0), master_bit(1), master_stop();
    CHECK("STOP inside a byte is a bus error", status(), TW_BUS_ERROR);
    proceed(_BV(TWSTO) | _BV(TWEA)), pause();
    CHECK("TWSTO ends the error and clears itself", TWCR & (_BV(TWSTO) | _BV(TWINT)), 0);
    CHECK("the lines are free after the error", bus(), SDA | SCL);
    CHECK("the slave answers after the error", address(OWN), ACK);
    proceed(_BV(TWSTO) | _BV(TWEA));
    CHECK("TWSTO makes a slave unaddressed", write(0x11), NACK);
    hang_up();
}

int main(void) {
    begin();
    addresses(), receiver(), general_call(), transmitter(), errors();
    finish();
}
