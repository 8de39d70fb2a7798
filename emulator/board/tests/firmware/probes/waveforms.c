/* Every timer in every row of its "Waveform Generation Mode Bit Description" table, a tick at a time.
 * A check over all modes reports those that fail, a bit for each mode number. */
#include "timers.h"

enum { CTC, FAST, PHASE, FREQUENCY };
enum { A_TOP = 40, ICR_TOP = 30 };
enum { TOGGLE = 1, CLEAR = 2, SET = 3 };

typedef struct {
    uint8_t number, kind;
    uint16_t top;
} Mode;

static const Mode narrow[] = {
    {1, PHASE, 255}, {2, CTC, A_TOP}, {3, FAST, 255}, {5, PHASE, A_TOP}, {7, FAST, A_TOP}, {0},
};
static const Mode wide[] = {
    {1, PHASE, 255},    {2, PHASE, 511},    {3, PHASE, 1023},        {4, CTC, A_TOP},       {5, FAST, 255},
    {6, FAST, 511},     {7, FAST, 1023},    {8, FREQUENCY, ICR_TOP}, {9, FREQUENCY, A_TOP}, {10, PHASE, ICR_TOP},
    {11, PHASE, A_TOP}, {12, CTC, ICR_TOP}, {14, FAST, ICR_TOP},     {15, FAST, A_TOP},     {0},
};

static const Mode *m;
#define DUAL (m->kind >= PHASE)
#define PERIOD (DUAL ? 2 * m->top : m->top + 1)

static void connect(uint8_t com) { TCCRA = (TCCRA & 3) | com << COM0B0; }
static void force(void) { t->control[t->wide ? 2 : 1] |= _BV(FOC0B); }

/* Leaves the counter at BOTTOM, with `b` in force and a whole period behind it. */
static void enter(uint16_t b, uint8_t com) {
    prepare(m->number, A_TOP, b);
    if (m->top == ICR_TOP) store(ICR, ICR_TOP);
    connect(com), step(2 * PERIOD);
}

static uint8_t counts(void) {
    enter(10, 0);
    for (uint16_t tick = 0; tick <= PERIOD; tick++, step(1)) {
        if (load(TCNT) != (tick <= m->top ? tick : PERIOD - tick)) return 0;
    }
    return 1;
}

/* Whether `flag` is set once in a period, by the tick that leaves `count` or, if `early`, the one that reaches it. */
static uint8_t flags_once(uint8_t flag, uint16_t count, uint8_t early) {
    uint8_t times = 0, placed = 0;
    enter(10, 0);
    for (uint16_t tick = 0; tick < PERIOD; tick++) {
        uint16_t before = load(TCNT);
        if (step(1) & flag) times++, placed = before == count || (early && load(TCNT) == count);
    }
    return times == 1 && placed;
}

/* The text sets TOV when a dual slope "reaches BOTTOM", and the timing diagram a tick later. */
static uint8_t overflows(void) {
    if (m->kind == CTC) return enter(10, 0), !(step(PERIOD) & TOV);
    return flags_once(TOV, DUAL ? 0 : m->top, DUAL);
}

static uint8_t flags_top(void) {
    if (m->top == ICR_TOP) return flags_once(ICF, ICR_TOP, 0);
    if (m->top == A_TOP) return flags_once(OCFA, A_TOP, 0);
    return enter(10, 0), !(step(PERIOD) & ICF);
}

static uint16_t next_match(void) {
    for (uint16_t tick = 0; tick < 2 * PERIOD; tick++) {
        uint16_t count = load(TCNT);
        if (step(1) & OCFB) return count;
    }
    return 0xffff;
}

/* OCR goes from 10 to 20 early in a period. These many matches still come at 10. */
static uint8_t buffers(void) {
    static const uint8_t old_matches[] = {[CTC] = 0, [FAST] = 1, [PHASE] = 1, [FREQUENCY] = 2};
    enter(10, 0), step(5), store(OCRB, 20);
    for (uint8_t i = 0; i < 3; i++) {
        if (next_match() != (i < old_matches[m->kind] ? 10 : 20)) return 0;
    }
    return 1;
}

static uint8_t masks(void) {
    if (m->top < 255) return 1;
    enter(10, 0), store(OCRB, ~m->top | 20), step(2 * PERIOD);
    return next_match() == 20 && load(OCRB) == 20;
}

static uint16_t high_ticks(uint16_t b, uint8_t com) {
    uint16_t high = 0;
    enter(b, com);
    for (uint16_t tick = 0; tick < PERIOD; tick++) step(1), high += level(t->output_b);
    return high;
}

static uint8_t duty(void) { return m->kind == CTC || high_ticks(10, CLEAR) == (DUAL ? 20 : 11); }
static uint8_t inverted(void) { return m->kind == CTC || high_ticks(10, SET) == PERIOD - (DUAL ? 20 : 11); }
static uint8_t at_bottom(void) { return m->kind == CTC || high_ticks(0, CLEAR) == (DUAL ? 0 : 1); }
static uint8_t at_top(void) { return m->kind == CTC || high_ticks(m->top, CLEAR) == PERIOD; }

/* With OCRnA as TOP, toggling OCnA makes a square wave of two periods. */
static uint8_t toggles(void) {
    uint16_t high = 0;
    if (m->top != A_TOP) return 1;
    enter(10, 0), TCCRA |= TOGGLE << COM0A0;
    for (uint16_t tick = 0; tick < 2 * PERIOD; tick++) step(1), high += level(t->output_a);
    return high == PERIOD;
}

static uint8_t forces(void) {
    enter(10, CLEAR), step(3);
    uint8_t before = level(t->output_b);
    connect(before ? CLEAR : SET), force();
    NOPS(2);
    return (level(t->output_b) != before) == (m->kind == CTC);
}

static uint16_t failing(uint8_t (*holds)(void)) {
    uint16_t modes = 0;
    for (m = t->wide ? wide : narrow; m->number; m++) modes |= holds() ? 0 : 1u << m->number;
    return modes;
}

static uint8_t forced(uint8_t com) {
    connect(com), force();
    NOPS(2);
    return level(t->output_b);
}

/* "Compare Match Output Unit" and "Force Output Compare". */
static void output(void) {
    Pin pin = t->output_b;
    prepare(t->wide ? 4 : 2, 20, 10), step(5), TIFR = 0xff;
    CHECK("FOC sets the pin", forced(SET), 1);
    CHECK("FOC toggles the pin", forced(TOGGLE), 0);
    t->control[t->wide ? 2 : 1] |= _BV(FOC0A);
    CHECK("FOC sets no flag and does not clear the counter", TIFR << 8 | load(TCNT), 5);
    CHECK("FOC reads as zero", t->control[t->wide ? 2 : 1] & 0xc0, 0);
    step(6);
    CHECK("a match toggles the pin", level(pin), 1);
    connect(0);
    NOPS(2);
    CHECK("without COM the pin follows PORT", level(pin), 0);
    connect(CLEAR);
    NOPS(2);
    CHECK("the compare output kept its state meanwhile", level(pin), 1);
    set(pin, 1);
    CHECK("with COM the pin ignores PORT", forced(CLEAR), 0);
    pin.registers[1] &= ~pin.mask;
    NOPS(2);
    CHECK("without DDR the pin is an input", level(pin), 1);
    connect(0), release(pin);
}

int main(void) {
    begin();
    EACH_TIMER {
        CHECK("the count sequence", failing(counts), 0);
        CHECK("TOV comes once, at TOP or BOTTOM", failing(overflows), 0);
        CHECK("the register that is TOP sets its flag there", failing(flags_top), 0);
        CHECK("OCR is updated at once, at TOP or at BOTTOM", failing(buffers), 0);
        CHECK("a fixed TOP masks OCR", failing(masks), 0);
        drive(t->output_a, 0);
        CHECK("OCnA toggles at TOP", failing(toggles), 0);
        if (!t->output_b.mask) continue;
        drive(t->output_b, 0);
        CHECK("the duty", failing(duty), 0);
        CHECK("the inverted duty", failing(inverted), 0);
        CHECK("OCR at BOTTOM gives a spike, or low on two slopes", failing(at_bottom), 0);
        CHECK("OCR at TOP gives a steady high", failing(at_top), 0);
        CHECK("FOC acts only without PWM", failing(forces), 0);
        output();
    }
    finish();
}
