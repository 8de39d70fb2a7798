/* "OUT Endpoint Management": sends each packet back, marked with "!" unless RWAL dropped after as many bytes as UEBCLX
 * had. After a newline it fills a bank that it never releases. */
#include "usb_device.h"

int main(void) {
    power_up();
    UDCON = 0;
    while (!port_is_open()) serve();

    for (uint8_t last = 0; last != '\n';) {
        uint8_t packet[DATA_SIZE + 1], size = 0;
        UENUM = DATA_OUT, await_flag(RXOUTI), CLEAR(RXOUTI);
        uint8_t announced = UEBCLX;
        while (HAS(RWAL) && size < sizeof packet) last = packet[size++] = UEDATX;
        if (size != announced || UEBCLX || !HAS(FIFOCON)) packet[0] = '!';
        CLEAR(FIFOCON);

        UENUM = DATA_IN, await_flag(TXINI), CLEAR(TXINI);
        for (uint8_t i = 0; i < size; i++) UEDATX = packet[i];
        CLEAR(FIFOCON);
    }
    await_flag(TXINI), CLEAR(TXINI);
    while (HAS(RWAL)) UEDATX = '?';
    for (;;) {}
}
