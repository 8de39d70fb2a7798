/* Scans a keypad with its rows on pins 4 to 7 and its columns on 8 to 11, and prints the keys that seem to be down
 * once two scans agree. It pulls one row low at a time, or one column with DRIVE_COLUMNS. */
#include "probe.h"

static uint8_t is_down(uint8_t key) {
    uint8_t row = 0x10 << key / 4, column = 1 << key % 4;
    DDRD = DDRB = 0, PORTD = 0xf0, PORTB = 0x0f;
#ifdef DRIVE_COLUMNS
    PORTB &= ~column, DDRB = column;
    NOPS(2);
    return !(PIND & row);
#else
    PORTD &= ~row, DDRD = row;
    NOPS(2);
    return !(PINB & column);
#endif
}

int main(void) {
    begin();
    for (uint16_t shown = 0, last = 0;;) {
        uint16_t down = 0;
        for (uint8_t key = 0; key < 16; key++) down |= (uint16_t)is_down(key) << key;
        if (down == last && down != shown) {
            shown = down, put('[');
            for (uint8_t key = 0; key < 16; key++) {
                if (down >> key & 1) put("123A456B789C*0#D"[key]);
            }
            put(']'), put('\n');
        }
        last = down;
        __builtin_avr_delay_cycles(8000);
    }
}
