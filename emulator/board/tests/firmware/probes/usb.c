/* The ATmega32U4's USB controller, from attachment to sending. */
#include "timed_write.h"
#include "usb_device.h"

static volatile uint8_t general, endpoints, overslept;

ISR(WDT_vect) { overslept = 1; }
ISR(USB_GEN_vect) { general = UDINT, UDIEN = 0; }
ISR(USB_COM_vect) { endpoints = UEINT, UEIENX = 0; }

static void wait_ms(uint8_t count) {
    while (count--) __builtin_avr_delay_cycles(16000);
}

static void take_interrupts(void) {
    sei();
    NOPS(4);
    cli();
}

static void attachment(void) {
    CHECK("the clock is frozen after reset", USBCON, _BV(FRZCLK));
    CHECK("the device is detached after reset", UDCON, _BV(DETACH));
    power_up(), wait_ms(200);
    CHECK("VBUS is present", USBSTA & _BV(VBUS), _BV(VBUS));
    CHECK("VBUSTI tells of its arrival", USBINT, _BV(VBUSTI));
    CHECK("a detached device sees no reset and no frames", UDINT & (_BV(EORSTI) | _BV(SOFI)), 0);
    UDCON = 0;
    while (!(UDINT & _BV(EORSTI))) {}
    UDIEN = _BV(EORSTE), take_interrupts();
    general &= UDINT;
}

/* Nothing is printed until the end, since a host does not wait for long. */
static void enumeration(void) {
    serve();
    uint8_t asks_for_device = setup.type == 0x80 && setup.request == GET_DESCRIPTOR && setup.value == 0x100;
    uint8_t first_is_proper = asks_for_device || setup.request == SET_ADDRESS, address_first = 0;
    while (!port_is_open()) {
        serve();
        if (setup.request == SET_CONFIGURATION) address_first = UDADDR > _BV(ADDEN) && setup.value == 1;
    }
    CHECK("the bus reset interrupts, and the vector leaves EORSTI", general & _BV(EORSTI), _BV(EORSTI));
    CHECK("the host begins with the descriptor or the address", first_is_proper, 1);
    CHECK("a SETUP packet has 8 bytes", setup_size, 8);
    CHECK("the host gives an address and then a configuration", address_first, 1);
    CHECK("each endpoint reports CFGOK", endpoints_accepted, 15);
    CHECK("the line coding has 7 bytes", line_coding_size, 7);
    CHECK("the port is opened on the communication interface", setup.type == 0x21 && setup.index == 0, 1);
}

static void await_frame(void) {
    UDINT = (uint8_t)~_BV(SOFI);
    while (!(UDINT & _BV(SOFI))) {}
}

static void frames(void) {
    await_frame(), stopwatch(2);
    uint16_t first = UDFNUM;
    for (uint8_t i = 0; i < 20; i++) await_frame();
    uint16_t ticks = TCNT1, last = UDFNUM;
    WITHIN("SOFI is set every millisecond", ticks, 40000 - 4, 40000 + 4);
    CHECK("UDFNUM counts the frames", (last - first) & 0x7ff, 20);
}

static uint8_t busy_banks(void) { return UESTA0X & 3; }

/* "IN Endpoint Management" */
static void sending(void) {
    UENUM = DATA_OUT;
    CHECK("UENUM selects the OUT endpoint", UECFG0X, _BV(EPTYPE1));
    CHECK("an empty OUT endpoint cannot be read", UEINTX & (_BV(RWAL) | _BV(RXOUTI) | _BV(FIFOCON)), 0);
    UENUM = DATA_IN;
    CHECK("UENUM selects the IN endpoint", UECFG0X, _BV(EPTYPE1) | _BV(EPDIR));
    CHECK("a free bank sets TXINI, FIFOCON and RWAL", HAS(TXINI) + HAS(FIFOCON) + HAS(RWAL), 3);
    CHECK("a poll that finds nothing sets NAKINI", HAS(NAKINI), 1);
    UEIENX = _BV(TXINE), take_interrupts();
    CHECK("TXINI interrupts, and UEINT names the endpoint", endpoints, _BV(DATA_IN));

    CLEAR(TXINI);
    uint8_t room = 0;
    for (; HAS(RWAL) && room < 100; room++) UEDATX = '.';
    CHECK("RWAL drops when the bank is full", room, DATA_SIZE);
    wait_ms(5);
    CHECK("the bank stays until FIFOCON is cleared", UEBCLX, DATA_SIZE);
    CHECK("TXINI stays clear meanwhile", HAS(TXINI), 0);
    UENUM = NOTIFY;
    CHECK("each endpoint has its own count", UEBCLX, 0);

    UENUM = DATA_IN, CLEAR(FIFOCON);
    uint8_t second = HAS(FIFOCON) + HAS(TXINI) + HAS(RWAL);
    CHECK("the second bank is free at once", second, 3);
    wait_ms(2);
    CHECK("the host takes the bank", busy_banks(), 0);
    CHECK("the data toggle moves on", UESTA0X >> DTSEQ0 & 3, 1);

    UEDATX = '.';
    UERST = _BV(DATA_IN), UERST = 0;
    CHECK("UERST empties the endpoint", UEBCLX, 0);
    CHECK("UERST leaves the data toggle", UESTA0X >> DTSEQ0 & 3, 1);
    UECONX = _BV(EPEN) | _BV(RSTDT);
    CHECK("RSTDT clears the data toggle", UESTA0X >> DTSEQ0 & 3, 0);
}

/* "Endpoint Activation", and "Power-down Mode" */
static void limits(void) {
    activate(4, _BV(EPTYPE1), _BV(EPSIZE2) | _BV(EPSIZE1) | _BV(EPBK0));
    CHECK("no CFGOK for banks larger than the memory", UESTA0X & _BV(CFGOK), 0);
    UECFG1X = UECONX = 0, UENUM = DATA_IN;

    drain_usart(), await_frame();
    set_watchdog(_BV(WDIE));
    general = UDINT = 0, UDIEN = _BV(WAKEUPE), SMCR = _BV(SM1) | _BV(SE);
    __asm__ volatile("sei\n sleep\n nop\n cli" ::: "memory");
    set_watchdog(0);
    CHECK("WAKEUPI ends power-down", general & _BV(WAKEUPI) && !overslept, 1);
}

/* With no host to take them, the banks fill up. */
static void detachment(void) {
    UDCON = _BV(DETACH), UDINT = 0;
    wait_ms(5);
    CHECK("frames stop after DETACH", UDINT & _BV(SOFI), 0);
    for (uint8_t i = 0; i < 2; i++) CLEAR(TXINI), UEDATX = '.', CLEAR(FIFOCON);
    CHECK("two banks are busy", busy_banks(), 2);
    CHECK("with both busy there is nowhere to write", HAS(TXINI) + HAS(FIFOCON) + HAS(RWAL), 0);

    /* "USB Reset" */
    UDCON = 0;
    while (!(UDINT & _BV(EORSTI))) {}
    CHECK("a bus reset clears the address", UDADDR, 0);
    CHECK("a bus reset disables the data endpoints", UECONX & _BV(EPEN), 0);
    UENUM = CONTROL;
    CHECK("a bus reset leaves the control endpoint", UECONX & _BV(EPEN), _BV(EPEN));
    do serve();
    while (!port_is_open());
    CHECK("the host enumerates the device again", UDADDR > _BV(ADDEN), 1);
    USBCON = _BV(FRZCLK);
    CHECK("clearing USBE resets the controller", UDCON == _BV(DETACH) && UDADDR == 0, 1);
}

int main(void) {
    begin();
    attachment(), enumeration(), frames(), sending(), limits(), detachment();
    finish();
}
