/* Every arithmetic and logic instruction over all operands, as a CRC of results and SREG.
   With SAMPLE it takes one pair of operands in 64, and prints the CRCs in place of checking them. */
#include "probe.h"
#include <util/crc16.h>

/* r24 and r22 are the operands; products land in r1:r0 and are folded into r24:r25. */
#define OP(id, code)                                                                     \
    static uint16_t id(uint16_t crc, uint8_t a, uint8_t b, uint8_t sreg) {               \
        uint8_t low, high;                                                               \
        __asm__ volatile("mov r24,%3\n mov r22,%4\n mov r25,r22\n mov r23,r24\n"         \
                         "out __SREG__,%2\n" code "\n in %2,__SREG__\n"                  \
                         "mov %0,r24\n mov %1,r25\n clr r1"                              \
                         : "=&r"(low), "=&r"(high), "+r"(sreg) : "r"(a), "r"(b)          \
                         : "r22", "r23", "r24", "r25");                                  \
        return _crc_ccitt_update(_crc_ccitt_update(_crc_ccitt_update(crc, low), high), sreg); \
    }
#define PRODUCT(id, mnemonic) OP(id, mnemonic " r23,r22\n movw r24,r0")

OP(add, "add r24,r22") OP(adc, "adc r24,r22") OP(sub, "sub r24,r22") OP(sbc, "sbc r24,r22")
OP(cp, "cp r24,r22") OP(cpc, "cpc r24,r22") OP(and, "and r24,r22") OP(or, "or r24,r22")
OP(eor, "eor r24,r22") OP(subi, "subi r24,0x5a") OP(sbci, "sbci r24,0x5a") OP(cpi, "cpi r24,0x80")
OP(com, "com r24") OP(neg, "neg r24") OP(inc, "inc r24") OP(dec, "dec r24")
OP(asr, "asr r24") OP(lsr, "lsr r24") OP(ror, "ror r24") OP(rol, "rol r24") OP(swap, "swap r24")
OP(adiw, "adiw r24,33") OP(sbiw, "sbiw r24,33") OP(bst_bld, "bld r25,6\n bst r24,3")
PRODUCT(mul, "mul") PRODUCT(muls, "muls") PRODUCT(mulsu, "mulsu")
PRODUCT(fmul, "fmul") PRODUCT(fmuls, "fmuls") PRODUCT(fmulsu, "fmulsu")

#ifdef SAMPLE
#define PAIRS 1024
/* An odd stride comes to no pair twice, and this one spreads the pairs evenly. */
#define STRIDE 40503u
#define SWEEP(id, want) put_number(sweep(id)), put('\n')
#else
#define PAIRS 65536
#define STRIDE 1
#define SWEEP(id, want) CHECK(#id, sweep(id), want)
#endif

static uint16_t sweep(uint16_t (*op)(uint16_t, uint8_t, uint8_t, uint8_t)) {
    static const uint8_t flags_in[] = {0x00, 0x7d, 0x02, 0x7f};
    uint16_t crc = 0xffff, operands = 0;
    do {
        for (uint8_t i = 0; i < sizeof flags_in; i++) crc = op(crc, operands, operands >> 8, flags_in[i]);
        operands += STRIDE;
    } while (operands != (uint16_t)((uint32_t)PAIRS * STRIDE));
    return crc;
}

int main(void) {
    begin();
    SWEEP(add, 0xa454);
    SWEEP(adc, 0x0819);
    SWEEP(sub, 0x0292);
    SWEEP(sbc, 0xfa4d);
    SWEEP(cp, 0x98b0);
    SWEEP(cpc, 0x3ff5);
    SWEEP(and, 0xff3a);
    SWEEP(or, 0xe8c0);
    SWEEP(eor, 0x270a);
    SWEEP(subi, 0xbcc8);
    SWEEP(sbci, 0xf8bc);
    SWEEP(cpi, 0x592d);
    SWEEP(com, 0x68e5);
    SWEEP(neg, 0xa603);
    SWEEP(inc, 0xc630);
    SWEEP(dec, 0x0162);
    SWEEP(asr, 0x80e0);
    SWEEP(lsr, 0xf1df);
    SWEEP(ror, 0x3e8a);
    SWEEP(rol, 0x6b83);
    SWEEP(swap, 0x9134);
    SWEEP(adiw, 0x294f);
    SWEEP(sbiw, 0xf314);
    SWEEP(bst_bld, 0xcedc);
    SWEEP(mul, 0x084c);
    SWEEP(muls, 0x69ff);
    SWEEP(mulsu, 0x7a6e);
    SWEEP(fmul, 0x8ab5);
    SWEEP(fmuls, 0x14b2);
    SWEEP(fmulsu, 0x1f19);
    finish();
}
