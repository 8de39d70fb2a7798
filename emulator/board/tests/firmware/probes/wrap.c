/* Relative jumps and calls across the ends of the flash. */
#include "pins.h"

/* The linker refuses such jumps, so they are spelled out, between places whose addresses are known:
 * just after the vectors, and 32 bytes before the end. Each hop adds its own bit to r24. */
#define LOW _VECTORS_SIZE
#define HIGH (FLASHEND + 1L - 32)
#define RELATIVE(opcode, from, to) "i"((opcode) | (((to) - (from) - 2L) / 2 & 0xfff))

__attribute__((used)) static void place(void) {
    __asm__ volatile(".pushsection .vectors,\"ax\",@progbits\n"
                     "jump_back: .word %0\n"       /* LOW */
                     "ori r24,2\n ret\n"           /* LOW + 2 */
                     "call_back: .word %1\n ret\n" /* LOW + 6 */
                     "ori r24,8\n ret\n"           /* LOW + 10 */
                     ".popsection\n"
                     ".pushsection .fini1,\"ax\",@progbits\n .balign %4\n .popsection\n"
                     ".pushsection .fini0,\"ax\",@progbits\n .skip %4 - 32\n"
                     "ori r24,1\n .word %2\n"       /* HIGH */
                     "ori r24,4\n .word %3\n ret\n" /* HIGH + 4 */
                     ".popsection" ::RELATIVE(0xc000, LOW, HIGH),
                     RELATIVE(0xd000, LOW + 6, HIGH + 4), RELATIVE(0xc000, HIGH + 2, LOW + 2),
                     RELATIVE(0xd000, HIGH + 6, LOW + 10), "i"((FLASHEND + 1L) / 2));
}

uint8_t jump_back(uint8_t hops), call_back(uint8_t hops);

int main(void) {
    begin();
    CHECK("rjmp wraps in both directions", jump_back(0), 1 | 2);
    CHECK("rcall wraps in both directions", call_back(0), 4 | 8);
    finish();
}
