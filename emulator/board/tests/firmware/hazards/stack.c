// Recursion that is too deep for the RAM, unless it is cut short.
#include <stdint.h>

volatile uint8_t table[1000];

__attribute__((noinline)) uint8_t descend(uint8_t depth) {  // blamed
  volatile uint8_t scratch[40];
  scratch[0] = depth;
  if (depth > 0) table[0] = descend(depth - 1);
  return scratch[0];
}

int main(void) {
  descend(FAULTY ? 30 : 20);
  for (;;) {}
}
