// A task's stack lies among the variables on purpose. That is no overflow.
#include <avr/io.h>

uint8_t task_stack[100];
volatile uint16_t top = (uint16_t)&task_stack[99];

__attribute__((noinline)) void task(void) { PINB = 1; }

int main(void) {
  SP = top;
  for (;;) task();
}
