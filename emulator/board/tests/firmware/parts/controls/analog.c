/* Prints the readings of the first CHANNELS analog pins whenever one changes. Pin 8 is high and pin 9 low. */
#include "probe.h"

int main(void) {
    uint16_t last[CHANNELS] = {0xffff};
    begin();
    PORTB = 1, DDRB = 3;
    for (;;) {
        uint8_t changed = 0;
        for (uint8_t i = 0; i < CHANNELS; i++) {
            ADMUX = _BV(REFS0) | i, ADCSRA = _BV(ADEN) | _BV(ADSC) | 7;
            while (ADCSRA & _BV(ADSC)) {}
            changed |= ADC != last[i], last[i] = ADC;
        }
        for (uint8_t i = 0; changed && i < CHANNELS; i++) put_number(last[i]), put(i + 1 < CHANNELS ? ' ' : '\n');
    }
}
