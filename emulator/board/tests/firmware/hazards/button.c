// Reads the buttons on pins 3 and 2. Pin 3 is read before pin 2 has its pull-up, and pin 4 is never read.
#include <avr/io.h>

int main(void) {
  PORTD = _BV(3);
  while (!(PIND & _BV(3))) {}
  if (!FAULTY) PORTD |= _BV(2);
  for (;;) {
    if (PIND & _BV(2)) PINB = 1;  // blamed
  }
}
