/* "Boot Loader Support". The build puts .bootloader at the start of the boot section, and gives the board's lock byte
 * and its extended, high and low fuses in FUSE_BYTES. */
#include <avr/boot.h>
#include <avr/eeprom.h>

#include "probe.h"

#if defined __AVR_ATmega328P__
#define SIGNATURE 0x1e950f
#elif defined __AVR_ATmega2560__
#define SIGNATURE 0x1e9801
#else
#define SIGNATURE 0x1e9587
#endif

#if WIDE_PC
#define PAGE 0x25000ul
#define word_at pgm_read_word_far
#else
#define PAGE 0x5000ul
#define word_at pgm_read_word
#endif

#define FILL _BV(SPMEN)
#define ERASE (_BV(PGERS) | _BV(SPMEN))
#define WRITE (_BV(PGWRT) | _BV(SPMEN))
#define REOPEN (_BV(RWWSRE) | _BV(SPMEN))
#define TEXT(x) #x
#define NUMBER(x) TEXT(x)

static volatile uint8_t vector_table, ready_entries;
static uint8_t while_busy, when_done;
static uint16_t at_once, at_end;

ISR(TIMER0_OVF_vect) { vector_table = 1, TIMSK0 = 0; }
ISR(__vector_moved) { vector_table = 2, TIMSK0 = 0; }
ISR(SPM_READY_vect) {
    if (++ready_entries == 3) SPMCSR = 0;
}

/* This comes first in the section, ahead of the functions. */
__asm__(".pushsection .bootloader,\"ax\",@progbits\n"
        ".rept 2 * " NUMBER(TIMER0_OVF_vect_num) "\n nop\n .endr\n jmp __vector_moved\n"
        ".popsection");

#define SPM(command, gap, address, word)                                                                     \
    __asm__ volatile("movw r0,%3\n out %0,%1\n .rept " #gap "\n nop\n .endr\n spm\n clr r1" ::"I"(           \
                         _SFR_IO_ADDR(SPMCSR)),                                                              \
                     "r"((uint8_t)(command)), "z"((uint16_t)(address)), "r"((uint16_t)(word)) : "r0", "memory")

/* Stays in the boot section until the rest of the flash can be read again. */
BOOTLOADER_SECTION __attribute__((noinline)) static void spm(uint8_t command, uint32_t address, uint16_t word) {
#if WIDE_PC
    RAMPZ = address >> 16;
#endif
    TCNT1 = 0;
    SPM(command, 0, address, word);
    at_once = TCNT1, while_busy = SPMCSR;
    while (SPMCSR & _BV(SPMEN)) {}
    at_end = TCNT1, when_done = SPMCSR;
    if (when_done & _BV(RWWSB)) SPM(REOPEN, 0, 0, 0);
}

/* Fills words 0 and 1, three and five cycles after SPMEN. */
BOOTLOADER_SECTION __attribute__((noinline)) static void fill_slowly(void) {
    SPM(FILL, 2, 0, 0x1111);
    SPM(FILL, 4, 2, 0x2222);
}

/* The lock bits may keep the application from reading the boot section. */
BOOTLOADER_SECTION __attribute__((noinline)) static uint16_t last_word(void) { return word_at(FLASHEND - 1); }

static void pages(void) {
    stopwatch(2);
    spm(FILL, 0, 0x1234), spm(FILL, 3 * SPM_PAGESIZE + 5, 0x5678), spm(FILL, SPM_PAGESIZE - 2, 0x9abc);
    CHECK("filling the buffer leaves the flash alone", word_at(PAGE), 0xffff);
    spm(WRITE, PAGE, 0);
    WITHIN("a page write takes 3.7 to 4.5 ms", at_end / 2, 3700, 4510);
    WITHIN("the CPU runs while the RWW section is written", at_once, 0, 4);
    CHECK("SPMCSR during a write", while_busy, _BV(RWWSB) | WRITE);
    CHECK("RWWSB outlasts the write", when_done, _BV(RWWSB));
    CHECK("RWWSRE clears RWWSB", SPMCSR, 0);
    CHECK("the first word is written", word_at(PAGE), 0x1234);
    CHECK("the last word is written", word_at(PAGE + SPM_PAGESIZE - 2), 0x9abc);
    CHECK("a fill uses only the word bits of Z", word_at(PAGE + 4), 0x5678);
    CHECK("a word never filled is 0xffff", word_at(PAGE + 2), 0xffff);

    spm(FILL, 2, 0x4321), spm(WRITE, PAGE + SPM_PAGESIZE + 10, 0);
    CHECK("a write uses only the page bits of Z", word_at(PAGE + SPM_PAGESIZE + 2), 0x4321);
    CHECK("a write empties the buffer", word_at(PAGE + SPM_PAGESIZE), 0xffff);
    spm(FILL, 0, 0xff0f), spm(WRITE, PAGE, 0);
    CHECK("a write without an erase cannot set bits", word_at(PAGE), 0x1204);

    spm(ERASE, PAGE + SPM_PAGESIZE - 1, 0);
    WITHIN("a page erase takes 3.7 to 4.5 ms", at_end / 2, 3700, 4510);
    CHECK("an erase uses only the page bits of Z", word_at(PAGE) & word_at(PAGE + SPM_PAGESIZE - 2), 0xffff);
    CHECK("an erase leaves the next page", word_at(PAGE + SPM_PAGESIZE + 2), 0x4321);

    spm(FILL, 0, 0), spm(REOPEN, 0, 0), spm(WRITE, PAGE, 0);
    CHECK("RWWSRE empties the buffer", word_at(PAGE), 0xffff);
    spm(FILL, 0, 0), eeprom_write_byte(0, 0);
    eeprom_busy_wait();
    spm(WRITE, PAGE, 0);
    CHECK("an EEPROM write empties the buffer", word_at(PAGE), 0xffff);

#ifdef __AVR_ATmega328P__
    /* Only the Uno's boot section is smaller than its NRWW section. */
    spm(ERASE, 0x7000, 0);
    WITHIN("the CPU halts while the NRWW section is erased", at_once / 2, 3700, 4510);
    CHECK("the NRWW section does not set RWWSB", when_done, 0);
#endif
}

static void protection(void) {
    fill_slowly(), spm(WRITE, PAGE, 0);
    CHECK("SPM three cycles after SPMEN acts", word_at(PAGE), 0x1111);
    CHECK("SPM five cycles after SPMEN does not", word_at(PAGE + 2), 0xffff);
    SPM(ERASE, 0, PAGE, 0);
    __builtin_avr_delay_cycles(80000);
    CHECK("SPM outside the boot section does nothing", word_at(PAGE), 0x1111);
    CHECK("SPMEN clears itself", SPMCSR, 0);
    eeprom_write_byte(0, 1), spm(ERASE, PAGE, 0);
    eeprom_busy_wait();
    CHECK("an EEPROM write blocks SPM", word_at(PAGE), 0x1111);
    spm(FILL, FLASHEND - 1, 0), spm(WRITE, FLASHEND, 0);
    CHECK("BLB11 keeps SPM from writing the boot section", last_word(), 0xffff);
}

/* Writes "ldi r24,value; ret" and calls it. */
static uint8_t run_new_code(uint8_t value) {
    spm(ERASE, 0x4000, 0), spm(FILL, 0, 0xe080 | value), spm(FILL, 2, 0x9508), spm(WRITE, 0x4000, 0);
    return ((uint8_t(*)(void))(0x4000 / 2))();
}

static uint8_t table_in_use(void) {
    TCCR0B = 1, TIMSK0 = _BV(TOIE0), vector_table = 0;
    sei();
    __builtin_avr_delay_cycles(300);
    cli();
    return vector_table;
}

/* "Moving Interrupts Between Application and Boot Space" */
static void vectors(void) {
    SPMCSR = _BV(SPMIE);
    sei();
    NOPS(8);
    cli();
    CHECK("the ready interrupt repeats while SPMEN is clear", ready_entries, 3);

    MCUCR = _BV(IVSEL);
    CHECK("IVSEL does not change without IVCE", table_in_use(), 1);
    MCUCR = _BV(IVCE);
    NOPS(4);
    MCUCR = _BV(IVSEL);
    CHECK("five cycles after IVCE is too late", table_in_use(), 1);
    MCUCR = _BV(IVCE), MCUCR = _BV(IVSEL);
    CHECK("IVSEL moves the vectors to the boot section", table_in_use(), 2);
    CHECK("IVCE clears itself", MCUCR, _BV(IVSEL));
    MCUCR = _BV(IVCE), MCUCR = 0;
    CHECK("the vectors move back", table_in_use(), 1);

    __builtin_avr_delay_cycles(300);
    TIMSK0 = _BV(TOIE0), vector_table = 0;
    __asm__ volatile("sei\n out %0,%1\n nop\n out %0,%2\n nop\n nop\n cli" ::"I"(_SFR_IO_ADDR(MCUCR)),
                     "r"((uint8_t)_BV(IVCE)), "r"((uint8_t)_BV(IVSEL)) : "memory");
    CHECK("IVCE holds interrupts off until IVSEL is written", vector_table, 2);
}

static uint32_t join(uint32_t high, uint16_t middle, uint8_t low) { return high << 16 | middle << 8 | low; }

/* "Reading the Fuse and Lock Bits from Software" and "Reading the Signature Row from Software" */
static void rows(void) {
    CHECK("the signature", join(boot_signature_byte_get(0), boot_signature_byte_get(2), boot_signature_byte_get(4)),
          SIGNATURE);
    CHECK("the fuses", join(boot_lock_fuse_bits_get(2), boot_lock_fuse_bits_get(3), boot_lock_fuse_bits_get(0)),
          FUSE_BYTES & 0xffffff);
    CHECK("the lock bits", boot_lock_fuse_bits_get(1), FUSE_BYTES >> 24);
    SPMCSR = _BV(BLBSET) | _BV(SPMEN);
    NOPS(4);
    CHECK("a late LPM reads the flash", pgm_read_byte(1), 0x94);
}

int main(void) {
    begin();
    rows(), pages(), protection();
    CHECK("written code runs", run_new_code(5), 5);
    CHECK("rewritten code runs in its place", run_new_code(9), 9);
    vectors();
    finish();
}
