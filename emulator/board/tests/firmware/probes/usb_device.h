/* The least of a CDC serial device, polled, for the ATmega32U4's "USB Device Operating Modes". Its endpoints are small,
 * so that descriptors take several packets, and their numbers are not those of the Arduino core. */
#pragma once
#include "probe.h"

enum { CONTROL, DATA_IN, DATA_OUT, NOTIFY };
enum { SET_ADDRESS = 5, GET_DESCRIPTOR, SET_CONFIGURATION = 9, SET_LINE_CODING = 0x20, SET_CONTROL_LINE_STATE = 0x22 };

#define CONTROL_SIZE 8
#define DATA_SIZE 16
#define HAS(flag) (!!(UEINTX & _BV(flag)))
#define CLEAR(flag) (UEINTX = (uint8_t)~_BV(flag))

static const uint8_t device[] = {18, 1, 0, 2, 2, 0, 0, CONTROL_SIZE, 0x09, 0x12, 1, 0, 0, 1, 0, 0, 0, 1};
static const uint8_t configuration[] = {
    9, 2,    62, 0, 2, 1, 0, 0x80, 50,
    9, 4,    0,  0, 1, 2, 2, 0,    0,          /* the communication interface */
    5, 0x24, 0,  0x10, 1,                      /* header */
    4, 0x24, 2,  2,                            /* abstract control */
    5, 0x24, 6,  0, 1,                         /* union */
    7, 5,    0x80 | NOTIFY, 3, 8, 0, 64,
    9, 4,    1,  0, 2, 10, 0, 0,   0,          /* the data interface */
    7, 5,    0x80 | DATA_IN, 2, DATA_SIZE, 0, 0,
    7, 5,    DATA_OUT, 2, DATA_SIZE, 0, 0,
};

static struct {
    uint8_t type, request;
    uint16_t value, index, length;
} setup;
static uint8_t setup_size, endpoints_accepted, line_coding_size;

static void power_up(void) {
    UHWCON = _BV(UVREGE), USBCON = _BV(USBE) | _BV(FRZCLK);
    PLLCSR = _BV(PINDIV) | _BV(PLLE);
    while (!(PLLCSR & _BV(PLOCK))) {}
    USBCON = _BV(USBE) | _BV(OTGPADE);
}

/* "Endpoint Activation" */
static void activate(uint8_t endpoint, uint8_t kind, uint8_t banks) {
    UENUM = endpoint, UECONX = _BV(EPEN), UECFG0X = kind, UECFG1X = banks | _BV(ALLOC);
    if (UESTA0X & _BV(CFGOK)) endpoints_accepted |= _BV(endpoint);
}

static void await_flag(uint8_t flag) {
    while (!HAS(flag)) {}
}

/* "Control Read". The host may begin the status stage early. */
static void reply(const uint8_t *bytes, uint8_t size) {
    if (size > setup.length) size = setup.length;
    while (size) {
        while (!HAS(TXINI) && !HAS(RXOUTI)) {}
        if (HAS(RXOUTI)) break;
        for (uint8_t i = 0; i < CONTROL_SIZE && size; i++, size--) UEDATX = *bytes++;
        CLEAR(TXINI);
    }
    await_flag(RXOUTI), CLEAR(RXOUTI);
}

static void acknowledge(void) { await_flag(TXINI), CLEAR(TXINI), await_flag(TXINI); }

/* Waits for a request and answers it. */
static void serve(void) {
    for (UENUM = CONTROL; !HAS(RXSTPI);)
        if (UDINT & _BV(EORSTI)) UDINT = (uint8_t)~_BV(EORSTI), activate(CONTROL, 0, 0);
    setup_size = UEBCLX;
    for (uint8_t i = 0; i < sizeof setup; i++) ((uint8_t *)&setup)[i] = UEDATX;
    CLEAR(RXSTPI);

    if (setup.request == GET_DESCRIPTOR && setup.value == 0x100) {
        reply(device, sizeof device);
    } else if (setup.request == GET_DESCRIPTOR && setup.value == 0x200) {
        reply(configuration, sizeof configuration);
    } else if (setup.request == SET_ADDRESS) {
        UDADDR = setup.value, acknowledge(), UDADDR |= _BV(ADDEN);
    } else if (setup.request == SET_CONFIGURATION) {
        activate(DATA_IN, _BV(EPTYPE1) | _BV(EPDIR), _BV(EPSIZE0) | _BV(EPBK0));
        activate(DATA_OUT, _BV(EPTYPE1), _BV(EPSIZE0));
        activate(NOTIFY, _BV(EPTYPE1) | _BV(EPTYPE0) | _BV(EPDIR), 0);
        UENUM = CONTROL, acknowledge();
    } else if (setup.request == SET_LINE_CODING) {
        await_flag(RXOUTI), line_coding_size = UEBCLX, CLEAR(RXOUTI), acknowledge();
    } else if (setup.request == SET_CONTROL_LINE_STATE) {
        acknowledge();
    } else {
        UECONX = _BV(STALLRQ) | _BV(EPEN);
    }
}

static uint8_t port_is_open(void) { return setup.request == SET_CONTROL_LINE_STATE && setup.value & 1; }
