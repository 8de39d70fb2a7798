#include <stdint.h>

volatile uint8_t table[16];
volatile uint16_t place = FAULTY ? 3000 : 15;

int main(void) {
  table[place] = 1;  // blamed
  for (;;) {}
}
