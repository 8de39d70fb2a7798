/* "ADC Voltage Reference", with 2 V on AREF. A real chip would short an internal reference to it, so none is used. */
#include "adc.h"

int main(void) {
    begin();
    /* AREF draws a little from its divider. */
    WITHIN("0.52 V against AREF", measure(AREF_PIN | CHANNEL(1)), 266, 268);
    WITHIN("the bandgap against AREF", measure(AREF_PIN | BY_CHIP(0x0e, 0x1e, 0x1e)), 563, 565);
    CHECK("more than AREF is full scale", measure(AREF_PIN | CHANNEL(3)), 1023);
    finish();
}
