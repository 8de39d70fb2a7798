/* Reads a DHT22 on pin 2 ten times a second, and prints its five bytes in binary, or the first time that is outside
 * the limits of the AM2302's manual. START_MICROS is the length of the start pulse. */
#include "pulses.h"

static uint16_t times[84];

static uint8_t lasts(uint8_t level, uint8_t least, uint8_t most) {
    return 2 * least <= times[level] && times[level] <= 2 * most;
}

static uint8_t is_in_time(uint8_t level) {
    if (level == 0) return lasts(level, 20, 200);
    if (level <= 2) return lasts(level, 75, 85);
    if (level == 83) return lasts(level, 45, 55);
    return level & 1 ? lasts(level, 48, 55) : lasts(level, 22, 30) || lasts(level, 68, 75);
}

static void read_sensor(void) {
    DDRD = _BV(2);
    _delay_us(START_MICROS);
    start_timing();
#ifdef DRIVE_HIGH
    PORTD = _BV(2);
    _delay_us(40);
#endif
    DDRD = 0, PORTD = 0;
    NOPS(2);
    for (uint8_t level = 0; level < 84; level += 2) {
        times[level] = time_level(2, 1);
        times[level + 1] = time_level(2, 0);
    }
    if (times[0] == ENDLESS) return put_text(PSTR("no answer"));
#ifdef DRIVE_HIGH
    /* That hid the first 10 µs of the answer. */
    times[1] += times[0] - 2 * 30;
#endif
    for (uint8_t level = 0; level < 84; level++)
        if (!is_in_time(level))
            return put_text(PSTR("bad time ")), put_number(level), put(' '), put_number(times[level]);
    if (time_level(2, 1) != ENDLESS) return put_text(PSTR("too many bits"));
    for (uint8_t bit = 0; bit < 40; bit++) {
        if (bit && bit % 8 == 0) put(' ');
        put(times[4 + 2 * bit] > 2 * 50 ? '1' : '0');
    }
}

int main(void) {
    begin();
    for (;;) {
        _delay_ms(67);
        read_sensor();
        put('\n');
    }
}
