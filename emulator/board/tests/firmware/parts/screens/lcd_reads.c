/* Reads back an HD44780's busy flag, address counter and memories. */
#include "lcd.h"

static uint16_t microseconds_busy(uint8_t control, uint8_t byte) {
    transfer(control, byte);
    stopwatch(2);
    while (status() & 0x80) {}
    return TCNT1 / 2;
}

int main(void) {
    begin();
    CHECK("busy with its own reset", pulse(RW, 0) & 0x80, 0x80);
    initialise();
    CHECK("idle at home", status(), 0);

    print("abc");
    CHECK("writes count up", status(), 3);
    command(0x81);
    CHECK("first read", read_data(), 'b');
    CHECK("second read", read_data(), 'c');
    CHECK("cleared to spaces", read_data(), ' ');
    CHECK("reads count up", status(), 4);
    command(0x10), command(0x10);
    CHECK("a cursor shift fetches", read_data(), 'c');

    command(0x80 | 0x27), data('x');
    CHECK("line one leads to line two", status(), 0x40);
    command(0x80 | 0x67), command(0x14);
    CHECK("line two leads to line one", status(), 0);
    command(0x04), data('a');
    CHECK("and backwards", status(), 0x67);
    command(0x01), data('a');
    CHECK("clear counts up again", status(), 1);

    command(0x40 | 0x3f), data(0xf5);
    CHECK("the patterns wrap", status(), 0);
    command(0x40 | 0x3f);
    CHECK("and keep eight bits", read_data(), 0xf5);

#ifdef BACKPACK
    WITHIN("home", microseconds_busy(0, 0x02), 1520, 2300);
    CHECK("another address", SEND(BACKPACK ^ 1, 0), 0);
    SEND(BACKPACK, 0xa9);
    CHECK("the port, with the backlight's bit held down", i2c_receive(BACKPACK), 0xa1);
#else
    WITHIN("home", microseconds_busy(0, 0x02), 1520, 1535);
    WITHIN("a write", microseconds_busy(RS, 'a'), 37, 50);
    transfer(0, 0x01);
    stopwatch(2);
    DDRD = 0, DDRC = 0, PORTB = RW, PORTB = RW | E;
    _delay_us(0.5);
    while (PIND & 0x80) {}
    WITHIN("the flag falls while E stays high", TCNT1 / 2, 1515, 1521);
#endif
    finish();
}
