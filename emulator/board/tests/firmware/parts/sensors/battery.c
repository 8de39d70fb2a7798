/* Prints a DS1307's date and time, and how often it has started, which it counts in the clock's RAM. Starts 1 Hz on
 * SQW, the first time only. */
#include "i2c.h"

static void put_bcd(uint32_t digits) {
    char text[9];
    for (char *p = ultoa(digits, text, 16); *p; p++) put(*p);
    put(' ');
}

int main(void) {
    begin();
    PORTD = _BV(2);
    uint8_t starts = read_from(8, 1) + 1;
    WRITE(8, starts);
    if (starts == 1) WRITE(7, 0x10);
    put_bcd(read_date() >> 8), put_bcd(read_time()), put_number(starts), put('\n');
    for (;;) {}
}
