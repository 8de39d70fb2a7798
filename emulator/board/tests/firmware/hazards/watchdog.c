#include <avr/wdt.h>

int main(void) {
  wdt_enable(WDTO_15MS);
  while (FAULTY) PINB = 1;  // blamed
  for (;;) wdt_reset();
}
