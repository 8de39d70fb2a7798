/* Prints the levels of pins 2 and 3, at first and at each change, and the microseconds since the line before. */
#include "probe.h"

int main(void) {
#ifdef PULL_UPS
    PORTD = 0x0c;
#endif
    begin();
    stopwatch(3);
    for (uint8_t was = 0xff;;) {
        uint8_t levels = PIND & 0x0c;
        if (levels == was) continue;
        uint32_t ticks = TCNT1;
        TCNT1 = 0, was = levels;
        put(levels & 4 ? '1' : '0'), put(levels & 8 ? '1' : '0'), put(' '), put_number(4 * ticks), put('\n');
    }
}
