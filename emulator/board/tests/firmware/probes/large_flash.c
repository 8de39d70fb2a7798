/* The ATmega2560's 17-bit program counter, in an image of over 128 KiB. */
#include "probe.h"

#define WORDS 36000

/* A table of 32-bit words that count up, and after it code that lies past 128 KiB. Nothing runs into .fini7. */
__asm__(".pushsection .fini7,\"ax\",@progbits\n"
        "table: .set count,0\n .rept 36000\n .long count\n .set count,count+1\n .endr\n"
        "far_leaf: ldi r24,42\n ret\n"
        "far_jump: ldi r24,43\n jmp landed\n"
        "far_caller: call return_address\n far_return: ret\n"
        "far_interrupted: sei\n nop\n cli\n ldi r24,44\n ret\n"
        ".popsection\n"
        /* Returns the three bytes that its call pushed. */
        "return_address: in r30,__SP_L__\n in r31,__SP_H__\n ldd r24,Z+1\n ldd r23,Z+2\n ldd r22,Z+3\n clr r25\n ret");

extern const char table[], far_return[], far_leaf[];
uint32_t far_caller(void);
uint8_t far_interrupted(void);

static volatile uint16_t initialised = 0xbeef, stack_in_handler;

ISR(TIMER0_OVF_vect, ISR_NAKED) {
    __asm__ volatile("in r0,__SP_L__\n sts stack_in_handler,r0\n in r0,__SP_H__\n sts stack_in_handler+1,r0\n reti");
}

#define AIM_AT(label) \
    "ldi r24,pm_hh8(" label ")\n out 0x3c,r24\n ldi r30,pm_lo8(" label ")\n ldi r31,pm_hi8(" label ")\n"

/* Runs `code`, which leaves a result in r24. */
#define RESULT(code)                                                                            \
    ({                                                                                          \
        uint8_t result;                                                                         \
        __asm__ volatile(code "\n out 0x3c,r1\n mov %0,r24" : "=r"(result)::"r24", "r30", "r31"); \
        result;                                                                                 \
    })

static void reading(void) {
    uint32_t start = pgm_get_far_address(table);
    uint16_t z = start, right = 0;
    RAMPZ = start >> 16;
    for (uint32_t count = 0, word; count < WORDS; count++) {
        __asm__ volatile("elpm %A0,Z+\n elpm %B0,Z+\n elpm %C0,Z+\n elpm %D0,Z+" : "=&r"(word), "+z"(z));
        right += word == count;
    }
    CHECK("ELPM Z+ carries into RAMPZ", RAMPZ, 2);
    CHECK("ELPM reads across 64 and 128 KiB", right, WORDS);
    CHECK("LPM ignores RAMPZ", pgm_read_dword((uint16_t)start + 4 * 77), 77);
    z = 0xffff;
    __asm__ volatile("lpm r0,Z+" : "+z"(z));
    CHECK("LPM Z+ does not carry into RAMPZ", RAMPZ, 2);
    CHECK("ELPM with no operands reads into r0",
          RESULT("ldi r30,lo8(far_leaf)\n ldi r31,hi8(far_leaf)\n elpm\n mov r24,r0"), 0x8a);
    CHECK("initialised data is copied from past 128 KiB", initialised, 0xbeef);
}

static void jumping(void) {
    CHECK("the code lies past 128 KiB", pgm_get_far_address(far_leaf) >> 16, 2);
    CHECK("CALL goes there and back", RESULT("call far_leaf"), 42);
    CHECK("EICALL uses EIND", RESULT(AIM_AT("far_leaf") "eicall"), 42);
    CHECK("EIJMP uses EIND", RESULT(AIM_AT("far_jump") "eijmp\n landed:"), 43);
    CHECK("IJMP ignores EIND",
          RESULT("ldi r24,1\n out 0x3c,r24\n ldi r30,pm_lo8(1f)\n ldi r31,pm_hi8(1f)\n ijmp\n 1: ldi r24,45"), 45);
    CHECK("a call pushes three bytes, the lowest first", far_caller(), pgm_get_far_address(far_return) / 2);

    TCCR0B = 1;
    while (!(TIFR0 & _BV(TOV0))) {}
    TCCR0B = 0, TIMSK0 = _BV(TOIE0);
    uint16_t stack = SP;
    CHECK("RETI returns past 128 KiB", far_interrupted(), 44);
    CHECK("a call and an interrupt push six bytes", stack - stack_in_handler, 6);
}

int main(void) {
    begin();
    reading(), jumping();
    finish();
}
