#include <avr/interrupt.h>

#if !FAULTY
EMPTY_INTERRUPT(TIMER1_OVF_vect)
#endif

int main(void) {
  TIMSK1 = _BV(TOIE1);
  TCCR1B = _BV(CS10);
  sei();
  for (;;) PINB = 1;  // blamed
}
