// A high of 9 cycles is 562 ns, which is neither a 0 nor a 1. One of 13 is a 1.
#include <avr/io.h>

int main(void) {
  DDRD = _BV(6);
  PORTD |= _BV(6);
  __builtin_avr_delay_cycles(FAULTY ? 7 : 11);
  PORTD &= ~_BV(6);  // blamed
  for (;;) {}
}
