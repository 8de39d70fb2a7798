/* A DS1307 whose initTime is 2019-11-19T11:41:56Z, with SQW on pin 2. It takes 13 s. */
#include "i2c.h"

static volatile uint16_t falls;

ISR(INT0_vect) { falls++; }

/* The date after midnight at the end of this one, which is day 7 of the week. */
static uint32_t day_after(uint8_t year, uint8_t month, uint8_t date) {
    WRITE(0, 0x59, 0x59, 0x23, 7, date, month, year);
    _delay_ms(1001);
    return read_date();
}

static uint16_t falls_in_an_eighth_of_a_second(uint8_t control) {
    WRITE(7, control);
    /* Timer 1 keeps the time, which the interrupts would add to a delay loop. */
    stopwatch(_BV(CS11) | _BV(CS10));
    falls = 0, EIFR = _BV(INTF0), EIMSK = _BV(INT0);
    while (TCNT1 < 31250) {}
    EIMSK = 0;
    return falls;
}

static void check_memory(void) {
    uint8_t bytes[57] = {8}, right = 0;
    for (uint8_t n = 1; n <= 56; n++) bytes[n] = 0xff - 3 * n;
    CHECK("every byte is acknowledged", write_bytes(DS1307, bytes, 57), 1);
    i2c_start();
    CHECK("the pointer wraps in a write", read_on(1), 0x56);
    for (uint8_t n = 1; n <= 56; n++) right += read_from(7 + n, 1) == bytes[n];
    CHECK("56 bytes of RAM", right, 56);
    CHECK("the pointer wraps in a read", read_from(0x3f, 3), 0x415657);
    i2c_start();
    CHECK("a read goes on from the last", read_on(1), 0x11);

    WRITE(0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff);
    CHECK("unused bits of the time are 0", read_from(0, 4), 0x077f7fff);
    CHECK("unused bits of the date and the control are 0", read_from(4, 4), 0x93ff1f3f);
    WRITE(0, 0x7f), WRITE(0xff, 0x5a);
    _delay_ms(1001);
    CHECK("it survives nonsense", read_from(0x3f, 1), 0x5a);
}

static void check_counting(void) {
    CHECK("a leap year", day_after(0x24, 0x02, 0x28), 0x24022901);
    CHECK("a common year", day_after(0x23, 0x02, 0x28), 0x23030101);
    CHECK("a month of 30 days", day_after(0x23, 0x09, 0x30), 0x23100101);
    CHECK("the end of the century", day_after(0x99, 0x12, 0x31), 0x00010101);
    CHECK("midnight", read_time(), 0);

    WRITE(0, 0x59, 0x59, 0x40 | 0x11);
    i2c_start();
    _delay_ms(1001);
    i2c_write(DS1307), i2c_write(0), i2c_start();
    CHECK("12 pm follows 11 am, as latched at a repeated START", read_on(3), 0x720000);
    WRITE(0, 0x59, 0x59, 0x60 | 0x12), WRITE(0);
    i2c_start();
    _delay_ms(1001);
    CHECK("a slow read has the time of its START", read_on(3), 0x725959);
    CHECK("1 pm follows 12 pm", read_time(), 0x610000);

    _delay_ms(500);
    WRITE(0, 0x10);
    _delay_ms(500);
    WRITE(1, 0x30);
    _delay_ms(497);
    CHECK("writing the seconds resets the divider", read_from(0, 2), 0x3010);
    _delay_ms(3);
    CHECK("writing the minutes does not", read_from(0, 2), 0x3011);

    WRITE(0, 0x80 | 0x25);
    _delay_ms(1100);
    CHECK("CH halts the clock", read_from(0, 1), 0x80 | 0x25);
}

static void check_square_wave(void) {
    WRITE(7, 0x80);
    CHECK("SQW is open drain", PIND & _BV(2), 0);
    PORTD |= _BV(2);
    _delay_us(1);
    CHECK("OUT releases it", PIND & _BV(2), _BV(2));
    WRITE(7, 0x00);
    CHECK("OUT pulls it low", PIND & _BV(2), 0);

    EICRA = _BV(ISC01);
    CHECK("no wave while halted", falls_in_an_eighth_of_a_second(0x13), 0);
    WRITE(0, 0);
    CHECK("no wave without SQWE", falls_in_an_eighth_of_a_second(0x83), 0);
    WITHIN("4096 Hz", falls_in_an_eighth_of_a_second(0x11), 511, 513);
    WITHIN("8192 Hz", falls_in_an_eighth_of_a_second(0x12), 1023, 1025);
    WITHIN("32768 Hz", falls_in_an_eighth_of_a_second(0x13), 4095, 4097);

    WRITE(7, 0x10), WRITE(0, 0);
    stopwatch(_BV(CS12));
    while (!(PIND & _BV(2))) {}
    uint16_t rose = TCNT1;
    uint8_t before = read_from(0, 1);
    while (PIND & _BV(2)) {}
    uint16_t fell = TCNT1;
    CHECK("the seconds count as 1 Hz falls", before << 8 | read_from(0, 1), 1);
    WITHIN("1 Hz is low for half a second", rose, 31245, 31250);
    WITHIN("and high for the other half", fell - rose, 31249, 31251);
}

#ifdef BIT_BANG
/* The TWI is free to be a second target, which sends back the sum of what it was sent. */
ISR(TWI_vect) {
    static uint8_t sum;
    if (TW_STATUS == TW_SR_DATA_ACK) sum += TWDR;
    if (TW_STATUS == TW_ST_SLA_ACK) TWDR = sum;
    TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWEA) | _BV(TWIE);
}

static void check_second_target(void) {
    TWAR = 0x42 << 1, TWCR = _BV(TWEN) | _BV(TWEA) | _BV(TWIE);
    WRITE(8, 0x42 << 1, 0x77);
    write_bytes(0x42 << 1, (uint8_t[]){DS1307, 8, 1}, 3);
    i2c_start(), i2c_write(0x42 << 1 | TW_READ);
    uint8_t sum = i2c_read(0);
    i2c_stop();
    CHECK("the other target hears only its own bytes", sum, DS1307 + 8 + 1);
    CHECK("and so does the clock", read_from(8, 2), 0x7700 | 0x42 << 1);
}
#else
static void check_second_target(void) {}
#endif

int main(void) {
    begin();
    sei();
    uint8_t answers = 0;
    for (uint8_t address = 0; address < 128; address++) answers += write_bytes(address << 1, 0, 0);
    CHECK("one address answers", answers, 1);
    CHECK("the first time", read_time(), 0x114156);
    CHECK("the first date, a Tuesday", read_date(), 0x19111903);
    CHECK("the first control register", read_from(7, 1), 0x03);
    check_memory();
    check_counting();
    check_square_wave();
    check_second_target();
    finish();
}
