// Pins 2 and 3 are wired together.
#include <avr/io.h>

int main(void) {
  PORTD = _BV(2);
  DDRD = _BV(2);
  DDRD = FAULTY ? _BV(2) | _BV(3) : _BV(2);  // blamed
  for (;;) {}
}
