// Pin 1 is wired to pin 0, so the port hears itself.
#include <avr/io.h>

int main(void) {
  UCSR0B = _BV(TXEN0) | _BV(RXEN0);
  for (;;) {
    while (!(UCSR0A & _BV(UDRE0))) {}
    UDR0 = 0;
    if (!FAULTY && (UCSR0A & _BV(RXC0))) (void)UDR0;
  }
}
