/* "Analog-to-Digital Converter": results, timing and triggers. On the Mega, A8 is wired to A1 and A9 to A0. */
#include "adc.h"

#define BUSY (ADCSRA & _BV(ADSC))

static void results(void) {
    READS("3.3 V against AVCC", measure(AVCC | CHANNEL(3)), 1024 * 3.3 / 5);
    READS("0.5 V against AVCC", measure(AVCC | CHANNEL(0)), 1024 * 0.5 / 5);
    READS("1 V against the internal reference", measure(INTERNAL | CHANNEL(2)), 1024 / BY_CHIP(1.1, 2.56, 2.56));
    CHECK("more than the reference is full scale", measure(INTERNAL | CHANNEL(3)), 1023);
    CHECK("the ground channel", measure(AVCC | BY_CHIP(0x0f, 0x1f, 0x1f)), 0);

    uint16_t right = measure(AVCC | CHANNEL(3));
    ADMUX |= _BV(ADLAR);
    CHECK("ADLAR shifts the result at once", ADC, right << 6);

    convert(AVCC | CHANNEL(3));
    (void)ADCL;
    convert(AVCC | CHANNEL(0));
    CHECK("reading ADCL freezes the result, though ADIF is set", ADC, right);
    CHECK("the result that came meanwhile is lost", ADC, right);
    READS("reading ADCH lets results in again", (convert(AVCC | CHANNEL(0)), ADC), 1024 * 0.5 / 5);
}

#ifdef __AVR_ATmega2560__
/* "ADC Conversion Result": 512 x gain x difference / reference, in two's complement. */
static void differential(void) {
    READS("1 V against 1.1 V", measure(INTERNAL_LOW | 2), 1024 / 1.1);
    READS("ADC3 - ADC1", measure(AVCC | 0x13), 512 * 2.78 / 5);
    READS("ADC0 - ADC2 is negative", measure(AVCC | 0x18), 1024 - 512 * 0.5 / 5);
    CHECK("ADC1 - ADC1", measure(AVCC | 0x11), 0);
    READS("ADC1 - ADC0 at 10x", measure(AVCC | 0x09), 512 * 0.02 * 10 / 5);
    READS("ADC1 - ADC0 at 200x", measure(AVCC | 0x0b), 512 * 0.02 * 200 / 5);
    CHECK("ADC3 - ADC2 at 10x stops at the top", measure(AVCC | 0x0d), 0x1ff);
    ADCSRB = _BV(MUX5);
    READS("ADC9 - ADC8 at 200x", measure(AVCC | 0x0b), 1024 - 512 * 0.02 * 200 / 5);
    CHECK("against 2.56 V it stops at the bottom", measure(INTERNAL | 0x0b), 0x200);
    ADCSRB = 0;
}
#else
static void differential(void) {}
#endif

/* Converts A4, which is low at first, and high from `rise` cycles after the start. */
static uint16_t sampled(uint16_t rise) {
    drive(A4, 0), ADMUX = AVCC | CHANNEL(4);
    stopwatch(1), ADCSRA = ON | _BV(ADSC);
    while (TCNT1 < rise) {}
    set(A4, 1), await_result();
    return ADC;
}

/* "Prescaling and Conversion Timing" and "Changing Channel or Reference Selection". */
static void timing(void) {
    uint8_t status;
    ADCSRA = ON | _BV(ADSC);
    do status = ADCSRA & (_BV(ADSC) | _BV(ADIF));
    while (status == _BV(ADSC));
    CHECK("ADSC clears as ADIF is set", status, _BV(ADIF));

    ADCSRA = ON | _BV(ADSC), WAIT(500), ADCSRA = 7, WAIT(4000);
    CHECK("clearing ADEN ends a conversion", ADCSRA, 7);
    stopwatch(1), convert(AVCC);
    WITHIN("the next one is a first conversion again", TCNT1, 25 * 128, 26 * 128 + 40);

    CHECK("the input is open for 1.5 clocks", sampled(100), 1023);
    CHECK("and held after that", sampled(3 * 128), 0);

    ADMUX = AVCC | CHANNEL(3), ADCSRA = ON | _BV(ADSC), WAIT(160), ADMUX = AVCC | CHANNEL(0);
    await_result();
    READS("a conversion keeps its channel", ADC, 1024 * 3.3 / 5);
}

static void free_running(void) {
    uint8_t wrong = 0, idle = 0;
    for (uint8_t select = 0; select < 8; select++) {
        uint8_t control = _BV(ADEN) | _BV(ADATE) | _BV(ADIF) | select;
        uint16_t period = 13 << (select ? select : 1);
        ADCSRA = 0, ADCSRA = control | _BV(ADSC), await_result(), stopwatch(1);
        for (uint8_t i = 0; i < 32; i++) ADCSRA = control, idle |= !BUSY, await_result();
        /* To within a cycle for each conversion, which leaves room for the polling. */
        if (abs(TCNT1 - 32 * period) >= 32) wrong |= 1 << select;
    }
    CHECK("prescalers at which free running is not 13 clocks", wrong, 0);
    CHECK("ADSC stays set", idle, 0);

    convert(AVCC), ADMUX = AVCC | CHANNEL(3), ADCSRA = ON | _BV(ADATE) | _BV(ADSC), await_result();
    WAIT(300), ADMUX = AVCC | CHANNEL(0), ADCSRA = ON | _BV(ADATE), await_result();
    uint16_t next = ADC;
    ADCSRA = ON | _BV(ADATE), await_result();
    uint16_t after_next = ADC;
    READS("a new channel misses the conversion under way", next, 1024 * 3.3 / 5);
    READS("and applies to the one after", after_next, 1024 * 0.5 / 5);
    ADCSRA = ON, WAIT(2000);
    CHECK("clearing ADATE ends free running", BUSY, 0);
}

/* Sets the flag of a trigger source, as ADTS numbers them, and no other. */
static void raise(uint8_t source) {
    Pin comparator = BY_CHIP(P(D, 7), P(E, 3), P(E, 6)), capture = BY_CHIP(P(B, 0), P(D, 4), P(D, 4));
    OCR0A = OCR0B = OCR1A = OCR1B = 100;
    if (source == 1) drive(comparator, 1), set(comparator, 0);
    if (source == 2) drive(INT0_PIN, 1), set(INT0_PIN, 0);
    if (source == 3 || source == 4) TCNT0 = source == 3 ? 95 : 250, TCCR0B = 1;
    if (source == 5 || source == 6) TCNT1 = source == 5 ? 95 : 0xfffa, TCCR1B = 1;
    if (source == 7) drive(capture, 1), set(capture, 0);
    NOPS(12);
    TCCR0B = TCCR1B = 0;
}

static void arm(uint8_t source) {
    ADCSRA = ON, WAIT(2000);
    TIFR0 = TIFR1 = EIFR = 0xff, ACSR |= _BV(ACI);
    ADCSRB = source, ADCSRA = ON | _BV(ADATE);
}

/* "Starting a Conversion". */
static void triggers(void) {
    stopwatch(0), EICRA = 3, ACSR = BY_CHIP(_BV(ACBG), _BV(ACBG), 0);
    for (uint8_t selected = 1; selected < 8; selected++) {
        uint8_t starters = 0;
        for (uint8_t source = 1; source < 8; source++) {
            arm(selected), raise(source), WAIT(2000);
            if (ADCSRA & _BV(ADIF)) starters |= 1 << source;
        }
        CHECK("only the selected source starts a conversion", starters, 1 << selected);
    }

    arm(4), raise(4);
    CHECK("ADSC shows a triggered conversion", BUSY, _BV(ADSC));
    await_result(), ADCSRA = ON | _BV(ADATE), raise(4), WAIT(2000);
    CHECK("a flag that is still set starts nothing", ADCSRA & _BV(ADIF), 0);
    arm(3), raise(4), ADCSRB = 4, WAIT(2000);
    CHECK("switching to a flag that is set is an edge", ADCSRA & _BV(ADIF), _BV(ADIF));
    arm(4), raise(4), TIFR0 = 0xff, WAIT(500), raise(4), await_result(), WAIT(200);
    CHECK("an edge during a conversion is ignored", BUSY, 0);

    arm(6), TCNT1 = 0xfff0, TCCR1B = 1, await_result();
    WITHIN("a triggered conversion takes 13.5 clocks", TCNT1, 1728, 1728 + 20);
}

int main(void) {
    begin();
    results(), differential(), timing(), free_running(), triggers();
    finish();
}
