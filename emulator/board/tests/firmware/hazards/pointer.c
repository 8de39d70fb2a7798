// A call through a pointer, which leads to ASTRAY if it is faulty.
#include <avr/io.h>

static void handler(void) { PINB = 1; }
void (*volatile callback)(void) = FAULTY ? (void (*)(void))ASTRAY : handler;

int main(void) {
  callback();  // blamed
  for (;;) {}
}
