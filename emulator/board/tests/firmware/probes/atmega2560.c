/* What the ATmega2560 has more of. USART 1 sends to USART 2, 2 to 3, and 3 to 1. */
#include "probe.h"

static volatile uint8_t vector;

#define NOTE(name, silence) \
    ISR(name##_vect) { vector = name##_vect_num, silence; }
NOTE(PCINT1, PCICR = 0)
NOTE(PCINT2, PCICR = 0)
NOTE(TIMER1_COMPC, TIMSK1 = 0)
NOTE(TIMER3_COMPC, TIMSK3 = 0)
NOTE(TIMER4_COMPC, TIMSK4 = 0)
NOTE(TIMER5_COMPC, TIMSK5 = 0)
#define NOTE_USART(n)                                \
    NOTE(USART##n##_RX, UCSR##n##B &= ~_BV(RXCIE0))   \
    NOTE(USART##n##_UDRE, UCSR##n##B &= ~_BV(UDRIE0)) \
    NOTE(USART##n##_TX, UCSR##n##B &= ~_BV(TXCIE0))
NOTE_USART(1)
NOTE_USART(2)
NOTE_USART(3)

static uint8_t vector_taken(void) {
    vector = 0;
    sei();
    NOPS(8);
    cli();
    return vector;
}

/* "Input Channel Selections": with one pin high, only its channel reads high. */
static void channels(void) {
    uint16_t right = 0;
    DDRF = DDRK = 0xff, ADCSRA = _BV(ADEN) | 7;
    for (uint8_t pin = 0; pin < 16; pin++) {
        uint16_t high = 0;
        PORTF = 1u << pin, PORTK = 1u << pin >> 8;
        for (uint8_t channel = 0; channel < 16; channel++) {
            ADMUX = _BV(REFS0) | (channel & 7), ADCSRB = channel & 8 ? _BV(MUX5) : 0;
            for (ADCSRA |= _BV(ADSC); ADCSRA & _BV(ADSC);) {}
            if (ADC > 512) high |= 1u << channel;
        }
        if (high == 1u << pin) right |= high;
    }
    CHECK("each of 16 ADC channels reads its own pin", right, 0xffff);
}

/* The bits of a group's mask that let a toggle of `pins` through. */
static uint8_t masks_for(uint8_t group, volatile uint8_t *input, uint8_t pins) {
    uint8_t masks = 0;
    for (uint8_t mask = 1; mask; mask <<= 1) {
        (&PCMSK0)[group] = mask, PCIFR = 0xff;
        *input = pins;
        NOPS(6);
        if (PCIFR == _BV(group)) masks |= mask;
    }
    (&PCMSK0)[group] = 0;
    return masks;
}

/* "Alternate Port Functions" */
static void pin_changes(void) {
    uint8_t port_j = 0, port_k = 0;
    DDRJ = DDRK = 0xff, DDRE = _BV(PE0);
    CHECK("PE0 is bit 0 of group 1", masks_for(1, &PINE, _BV(PE0)), 1);
    DDRE = 0;
    for (uint8_t pin = 1; pin; pin <<= 1) {
        if (masks_for(1, &PINJ, pin) == (uint8_t)(pin << 1)) port_j |= pin;
        if (masks_for(2, &PINK, pin) == pin) port_k |= pin;
    }
    CHECK("PJ0 to PJ6 are bits 1 to 7 of group 1", port_j, 0xff);
    CHECK("port K is group 2", port_k, 0xff);
    PCMSK1 = 4, PCIFR = 0xff, PCICR = 7, PINJ = 2;
    CHECK("group 1 has its vector", vector_taken(), PCINT1_vect_num);
    PCMSK2 = 4, PCICR = 7, PINK = 4;
    CHECK("group 2 has its vector", vector_taken(), PCINT2_vect_num);
    DDRJ = PORTJ = 0;
}

/* 8-bit fast PWM at clk/64 on channel C alone. */
#define COMPARE_C(n, port, pin)                                                                   \
    do {                                                                                          \
        DDR##port |= _BV(pin), TCNT##n = 0, OCR##n##C = 50 + n;                                   \
        TCCR##n##A = _BV(COM1C1) | _BV(WGM10), TCCR##n##B = _BV(WGM12) | 3;                       \
        while (!(PIN##port & _BV(pin))) {}                                                        \
        while (PIN##port & _BV(pin)) {}                                                           \
        CHECK("OC" #n "C falls after its match", TCNT##n, 51 + n);                                \
        TIMSK##n = _BV(OCIE1C);                                                                   \
        CHECK("timer " #n " has a vector for compare C", vector_taken(), TIMER##n##_COMPC_vect_num); \
        TCCR##n##A = TCCR##n##B = 0;                                                              \
    } while (0)

#define LINK(from, to)                                                                             \
    do {                                                                                           \
        UBRR##from = UBRR##to = 10 * from;                                                         \
        stopwatch(1);                                                                              \
        UDR##from = 0xa0 + from;                                                                   \
        while (!(UCSR##from##A & _BV(TXC0))) {}                                                    \
        WITHIN("USART " #from " has its own rate", TCNT1 / (16 * (10 * from + 1)), 10, 11);        \
        UCSR##to##B |= _BV(RXCIE0);                                                                \
        CHECK("USART " #to " has a receive vector", vector_taken(), USART##to##_RX_vect_num);      \
        CHECK("USART " #to " hears USART " #from, UDR##to, 0xa0 + from);                           \
        UCSR##from##B |= _BV(TXCIE0);                                                              \
        CHECK("USART " #from " has a transmit vector", vector_taken(), USART##from##_TX_vect_num); \
        UCSR##from##B |= _BV(UDRIE0);                                                              \
        CHECK("USART " #from " has an empty vector", vector_taken(), USART##from##_UDRE_vect_num); \
    } while (0)

int main(void) {
    begin();
    channels(), pin_changes();
    COMPARE_C(1, B, 7);
    COMPARE_C(3, E, 5);
    COMPARE_C(4, H, 5);
    COMPARE_C(5, L, 5);
    UCSR1B = UCSR2B = UCSR3B = _BV(TXEN0);
    UCSR1B = UCSR2B = UCSR3B = _BV(TXEN0) | _BV(RXEN0);
    LINK(1, 2);
    LINK(2, 3);
    LINK(3, 1);
    finish();
}
