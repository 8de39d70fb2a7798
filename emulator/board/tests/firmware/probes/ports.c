/* "I/O Ports". A0 is wired to A1, and through 1 kΩ to A2. A3 has 1 MΩ to ground. */
#include "pins.h"

static void toggling(void) {
    DDRB = 0, PORTB = 0x05;
    PINB = 0x03;
    CHECK("writing PIN toggles the PORT bits of inputs", PORTB, 0x06);
    __asm__ volatile("sbi %0,0" ::IO(PINB));
    CHECK("sbi on PIN leaves pins that read high alone", PORTB, 0x07);
    __asm__ volatile("cbi %0,0" ::IO(PINB));
    CHECK("cbi on PIN toggles nothing", PORTB, 0x07);
    PORTB = 0;
}

static void resolving(void) {
    set(A3, 1);
    CHECK("a pull-up beats 1M", level(A3), 1);
    MCUCR = _BV(PUD);
    NOPS(2);
    CHECK("PUD takes the pull-up away", level(A3), 0);
    drive(A3, 1);
    CHECK("PUD leaves an output alone", level(A3), 1);
    A3.registers[1] &= ~A3.mask;
    NOPS(2);
    CHECK("clearing DDR lets go of the pin", level(A3), 0);
    MCUCR = 0;
    NOPS(2);
    CHECK("clearing PUD gives the pull-up back", level(A3), 1);

    drive(A0, 1), drive(A2, 0);
    CHECK("an output beats a driver behind 1k", level(A2), 0);
    release(A2);
    CHECK("the driver is back when the pin is an input", level(A2), 1);
    set(A0, 0), set(A2, 1);
    CHECK("a driver behind 1k beats the pull-up", level(A2), 0);
    release(A2);
}

/* "Reading the Pin Value": what `in` reads, `nops` cycles after the `out` that raises A0. */
#define READ_AFTER(nops)                                                                        \
    ({                                                                                          \
        uint8_t pins;                                                                           \
        set(A0, 0);                                                                             \
        __asm__ volatile("out %1,%3\n .rept " #nops "\n nop\n .endr\n in %0,%2"                 \
                         : "=r"(pins) : IO(A0.registers[2]), IO(A0.registers[0]), "r"(A0.mask)); \
        pins;                                                                                   \
    })

static void synchroniser(void) {
    CHECK("in straight after out reads the old level", READ_AFTER(0) & A0.mask, 0);
    CHECK("one nop later it reads the new level", READ_AFTER(1) & A0.mask, A0.mask);
    CHECK("an edge from outside is not seen at once", READ_AFTER(0) & A1.mask, 0);
    CHECK("it is seen a cycle later", READ_AFTER(1) & A1.mask, A1.mask);
}

int main(void) {
    begin();
    toggling(), resolving(), synchroniser();
    finish();
}
