// One large frame, for which there is room only beside a small heap.
#include <stdint.h>
#include <stdlib.h>

void *volatile block;

__attribute__((noinline)) uint8_t work(void) {  // blamed
  volatile uint8_t scratch[600];
  scratch[599] = 1;
  return scratch[599];
}

int main(void) {
  block = malloc(FAULTY ? 1600 : 1200);
  work();
  for (;;) {}
}
