/* Flags that are easy to get wrong, skips and addressing modes, from the instruction set manual. */
#include "pins.h"

enum { C = 1, Z = 2, N = 4, V = 8, S = 16, H = 32 };

/* SREG after `code`, which starts with `sreg`, and with `a` in r24 and `b` in r25. */
#define FLAGS(code, sreg, a, b)                                                                       \
    ({                                                                                                \
        uint8_t flags = sreg;                                                                         \
        __asm__ volatile("ldi r24,%1\n ldi r25,%2\n out __SREG__,%0\n" code "\n in %0,__SREG__"       \
                         : "+r"(flags) : "M"(a), "M"(b) : "r24", "r25");                              \
        flags;                                                                                        \
    })

/* Cycles that `code` takes. r22 and GPIOR0 hold 1, r23 holds 0, and X, Y and Z point into `cells`. */
#define CYCLES(code)                                                                                  \
    ({                                                                                                \
        uint8_t before, after;                                                                        \
        __asm__ volatile("ldi r22,1\n ldi r23,0\n out %3,r22\n ldi r26,lo8(cells+1)\n"                \
                         "ldi r27,hi8(cells+1)\n movw r28,r26\n movw r30,r26\n"                       \
                         "in %0,%2\n" code "\n in %1,%2\n clr r1"                                     \
                         : "=&r"(before), "=&r"(after) : IO(TCNT0), IO(GPIOR0)                        \
                         : "r22", "r23", "r26", "r27", "r28", "r29", "r30", "r31", "memory");         \
        (uint8_t)(after - before - 1);                                                                \
    })

volatile uint8_t cells[4];

static void flags(void) {
    CHECK("sbc keeps Z clear on a zero result", FLAGS("sbc r24,r25", 0, 5, 5), 0);
    CHECK("sbc keeps Z set on a zero result", FLAGS("sbc r24,r25", Z | C, 6, 5), Z);
    CHECK("sbc clears Z on another result", FLAGS("sbc r24,r25", Z, 6, 5), 0);
    CHECK("sbci keeps Z clear on a zero result", FLAGS("sbci r24,5", 0, 5, 0), 0);
    CHECK("cpc keeps Z clear on a zero result", FLAGS("cpc r24,r25", 0, 5, 5), 0);
    CHECK("inc keeps C and H, and overflows to 0x80", FLAGS("inc r24", C | H, 0x7f, 0), C | H | V | N);
    CHECK("inc wraps with no carry", FLAGS("inc r24", V, 0xff, 0), Z);
    CHECK("dec keeps C and H, and overflows to 0x7f", FLAGS("dec r24", C | H, 0x80, 0), C | H | V | S);
    CHECK("dec wraps with no borrow", FLAGS("dec r24", V, 0, 0), N | S);
    CHECK("ror sets V when N and C differ", FLAGS("ror r24", 0, 3, 0), C | V | S);
    CHECK("ror clears V when N and C agree", FLAGS("ror r24", C | V, 1, 0), C | N | S);
    CHECK("neg of zero clears C", FLAGS("neg r24", C, 0, 0), Z);
    CHECK("neg of one sets C and not V", FLAGS("neg r24", 0, 1, 0), C | H | N | S);
    CHECK("neg of 0x80 sets V", FLAGS("neg r24", 0, 0x80, 0), C | N | V);
}

/* A skip that fails runs the nop, which is the second cycle. */
#define SKIPS(name, skips, stays)                                                  \
    CHECK(name " without a skip", CYCLES(stays "\n nop"), 1 + 1);                  \
    CHECK(name " over one word", CYCLES(skips "\n rjmp ."), 2);                    \
    CHECK(name " over lds", CYCLES(skips "\n lds r31,0xffff"), 3);                 \
    CHECK(name " over sts", CYCLES(skips "\n sts 0x940c,r0"), 3);                  \
    CHECK(name " over jmp", CYCLES(skips "\n .word 0x95fd,0xffff"), 3);            \
    CHECK(name " over call", CYCLES(skips "\n .word 0x95ff,0x9000"), 3)

static void skips(void) {
    SKIPS("cpse", "cpse r22,r22", "cpse r22,r23");
    SKIPS("sbrc", "sbrc r22,1", "sbrc r22,0");
    SKIPS("sbrs", "sbrs r22,0", "sbrs r22,1");
    SKIPS("sbic", "sbic %3,1", "sbic %3,0");
    SKIPS("sbis", "sbis %3,0", "sbis %3,1");
    /* The low bits of these opcodes are those of jmp and call. */
    CHECK("a skip over adiw is over one word", CYCLES("cpse r0,r0\n adiw r24,12\n cpse r0,r0\n sbiw r24,15"), 4);
}

static void timing(void) {
    CHECK("ld takes 2 through each pointer", CYCLES("ld r22,X+\n ld r22,-X\n ld r22,-Y\n ldd r22,Y+1\n ld r22,-Z"), 10);
    CHECK("st takes 2 through each pointer", CYCLES("st X,r22\n st -X,r22\n st Y+,r22\n st -Y,r22\n st Z+,r22"), 10);
    CHECK("the signed multiplies take 2", CYCLES("muls r22,r23\n mulsu r22,r23"), 4);
    CHECK("the fractional multiplies take 2", CYCLES("fmul r22,r23\n fmuls r22,r23\n fmulsu r22,r23"), 6);
    CHECK("every form of lpm takes 3", CYCLES("lpm\n lpm r22,Z+"), 6);
    /* The pops drop the return address, at 2 cycles each. */
#define DROP BY_CHIP("pop r0\n pop r0", "pop r0\n pop r0\n pop r0", "pop r0\n pop r0")
    CHECK("rcall alone", CYCLES("rcall .\n" DROP) - 4 - 2 * WIDE_PC, 3 + WIDE_PC);
    CHECK("call alone", CYCLES("call 1f\n 1:" DROP) - 4 - 2 * WIDE_PC, 4 + WIDE_PC);
}

int main(void) {
    begin();
    TCCR0B = 1;
    flags(), skips(), timing();
    finish();
}
