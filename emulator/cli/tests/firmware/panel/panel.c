/* Prints a panel of controls whenever it changes: three analog pins as 0, 1 or 2 for the low end, between and the
 * high end; whether pins 4 to 7 are low; and the detents of an encoder on pins 2 and 3. */
#include <string.h>

#include "probe.h"

static volatile uint8_t detents;

ISR(INT0_vect) { detents += PIND & 8 ? 1 : -1; }

int main(void) {
    char shown[40] = "", line[] = "pot=. x=. y=. low=.... turn=.\n";
    begin();
    PORTD = 0xf0, EICRA = _BV(ISC01), EIFR = 1, EIMSK = 1;
    sei();
    for (;;) {
        for (uint8_t i = 0; i < 3; i++) {
            ADMUX = _BV(REFS0) | i, ADCSRA = _BV(ADEN) | _BV(ADSC) | 7;
            while (ADCSRA & _BV(ADSC)) {}
            line[4 + 4 * i] = '0' + (ADC > 0) + (ADC == 1023);
        }
        for (uint8_t i = 0; i < 4; i++) line[18 + i] = PIND & 0x10 << i ? '-' : '4' + i;
        line[28] = '0' + detents % 10;
        if (strcmp(line, shown)) {
            for (char *c = strcpy(shown, line); *c; c++) put(*c);
        }
    }
}
