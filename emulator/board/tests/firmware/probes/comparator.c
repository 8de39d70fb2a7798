/* "Analog Comparator". AIN1 has 1 kΩ to ground, 3 kΩ to A0 and 4.3 kΩ to A1. A2 is at 3.3 V and A3 at ground.
 * AIN0, which has no header on the Mega, drives itself. */
#include "pins.h"

#define AIN0_PIN BY_CHIP(P(D, 6), P(E, 2), )

static volatile uint8_t calls;
ISR(ANALOG_COMP_vect) { calls++; }

static uint8_t output(void) {
    NOPS(4);
    return !!(ACSR & _BV(ACO));
}

/* Whether ACI is set by a rise of the output, and by a fall: a digit for each. */
static uint8_t sensed(uint8_t select) {
    set(AIN0_PIN, 0), ACSR = select, ACSR = select | _BV(ACI), set(AIN0_PIN, 1);
    uint8_t rise = ACSR & _BV(ACI);
    ACSR = select | _BV(ACI), set(AIN0_PIN, 0);
    return rise | !!(ACSR & _BV(ACI));
}

static void inputs(void) {
    drive(A0, 1), drive(AIN0_PIN, 1);
    CHECK("ACO is set while AIN0 is above AIN1", output(), 1);
    set(AIN0_PIN, 0);
    CHECK("and clear while it is below", output(), 0);

    set(AIN0_PIN, 1), ACSR = _BV(ACBG), WAIT(1200);
    CHECK("the bandgap is below 1.24 V", output(), 0);
    release(A0), drive(A1, 1);
    CHECK("and above 0.94 V", output(), 1);

    ADMUX = 2, ADCSRB = _BV(ACME);
    CHECK("ACME takes the ADC's channel for AIN1", output(), 0);
    ADMUX = 3;
    CHECK("and follows ADMUX", output(), 1);
    ADMUX = 2, ADCSRA = _BV(ADEN);
    CHECK("but not while the ADC is on", output(), 1);
    ADCSRA = 0;
    CHECK("turning the ADC off gives the channel back", output(), 0);
#ifdef MUX5
    drive(P(K, 2), 0), ADCSRB |= _BV(MUX5);
    CHECK("MUX5 reaches the upper channels", output(), 1);
#endif
    ADCSRB = 0;
}

static void flag(void) {
    CHECK("ACI on a toggle", sensed(0), 0x11);
    CHECK("ACI on a fall", sensed(2), 0x01);
    CHECK("ACI on a rise", sensed(3), 0x10);
    CHECK("no ACI with ACD", sensed(_BV(ACD)), 0);

    sensed(0), ACSR = _BV(ACIE);
    sei();
    NOPS(4);
    cli();
    CHECK("the vector runs once and clears ACI", calls << 8 | (ACSR & _BV(ACI)), 0x100);
}

/* These voltages all read as a digital low. */
static void analog_edges(void) {
    ACSR = _BV(ACBG) | 2, WAIT(1200), ACSR |= _BV(ACI);
    drive(A0, 1);
    CHECK("a crossing that is no digital edge sets ACI", ACSR & _BV(ACI), _BV(ACI));
    DIDR1 = _BV(AIN1D), ACSR = _BV(ACBG) | _BV(ACI), release(A0);
    CHECK("so does one with the digital input disabled", ACSR & _BV(ACI), _BV(ACI));
    ACSR |= _BV(ACI), set(A1, 0);
    CHECK("a change that crosses nothing does not", ACSR & _BV(ACI), 0);
    set(A1, 1);
}

static void capture(void) {
    Pin icp = BY_CHIP(P(B, 0), P(D, 4), );
    drive(icp, 0), ACSR = 0, TCCR1B = _BV(ICES1), TCNT1 = 0x1234, TIFR1 = 0xff;
    set(AIN0_PIN, 1), set(AIN0_PIN, 0);
    CHECK("no capture without ACIC", TIFR1, 0);
    ACSR = _BV(ACIC), TIFR1 = 0xff, set(icp, 1), set(icp, 0);
    CHECK("with ACIC the ICP1 pin is ignored", TIFR1, 0);
    set(AIN0_PIN, 1);
    CHECK("a rise of the output is captured", TIFR1 + ICR1, _BV(ICF1) + 0x1234);
    TCNT1 = 0x2345, set(AIN0_PIN, 0);
    CHECK("ICES1 chooses the edge", ICR1, 0x1234);
}

/* "Digital Input Disable Register". */
static void digital_inputs(void) {
    set(AIN0_PIN, 1), DIDR1 = _BV(AIN0D), DIDR0 = _BV(ADC2D);
    NOPS(2);
    CHECK("DIDR1 makes a high pin read zero", level(AIN0_PIN), 0);
    CHECK("so does DIDR0", level(A2), 0);
    CHECK("the comparator still sees the pin", output(), 1);
}

int main(void) {
    begin();
    inputs(), flag(), analog_edges(), capture(), digital_inputs();
    finish();
}
