// Uses the EEPROM, SPI and Wire libraries. MOSI is wired to MISO, and pins 5 and 6 play an I2C target at address 0x2a.
#include <EEPROM.h>
#include <SPI.h>
#include <Wire.h>

constexpr uint8_t TARGET_SDA = 5, TARGET_SCL = 6, TARGET_ADDRESS = 0x2a, ANSWER = 0xc5;

constexpr uint8_t MODES[] = {SPI_MODE0, SPI_MODE3}, ADDRESSES[] = {TARGET_ADDRESS + 1, TARGET_ADDRESS};

volatile uint8_t heard;

void pullData(bool low) { pinMode(TARGET_SDA, low ? OUTPUT : INPUT); }

// The target is polled from a timer, because Wire blocks while it waits.
ISR(TIMER1_COMPA_vect) {
  static bool wasHigh = true, dataWasHigh = true, addressing, selected, sending;
  static uint8_t clocks, shifted;
  // Data changes just after the clock falls, so in the other order that could look like a START or a STOP.
  const bool dataHigh = digitalRead(TARGET_SDA), high = digitalRead(TARGET_SCL);
  if (high && wasHigh && dataHigh != dataWasHigh) {
    addressing = !dataHigh;
    selected = sending = false;
    clocks = 0;
  } else if (high && !wasHigh) {
    shifted = shifted << 1 | dataHigh;
    if (++clocks == 9 && dataHigh) selected = false;
  } else if (!high && wasHigh && clocks == 8) {
    if (addressing) selected = shifted >> 1 == TARGET_ADDRESS;
    if (selected && !addressing && !sending) heard = shifted;
    pullData(selected && !sending);
    if (addressing) sending = shifted & 1;
    addressing = false;
  } else if (!high && wasHigh) {
    clocks %= 9;
    pullData(selected && sending && !(ANSWER << clocks & 0x80));
  }
  wasHigh = high;
  dataWasHigh = dataHigh;
}

void report(const char* what, long value) {
  Serial.print(what);
  Serial.println(value, HEX);
}

void setup() {
  Serial.begin(115200);
  while (!Serial) {
  }

  long stored;
  report("blank ", EEPROM.read(EEPROM.length() - 1));
  EEPROM.put(EEPROM.length() - 4, 0x12345678L);
  report("eeprom ", EEPROM.get(EEPROM.length() - 4, stored));

  SPI.begin();
  for (const uint8_t mode : MODES) {
    SPI.beginTransaction(SPISettings(8000000, mode ? LSBFIRST : MSBFIRST, mode));
    report("spi ", SPI.transfer16(0xa51e));
    SPI.endTransaction();
  }

  // 1 kHz on the bus, sampled at 20 kHz.
  Wire.begin();
  TWBR = 125;
  TWSR = 3;
  TCCR1A = 0;
  TCCR1B = bit(WGM12) | bit(CS10);
  OCR1A = 799;
  TIMSK1 = bit(OCIE1A);
  delay(1);
  for (const uint8_t address : ADDRESSES) {
    Wire.beginTransmission(address);
    Wire.write(0x9b);
    // Wire waits for a STOP with interrupts off, which would freeze the target. The read follows a repeated START.
    report("status ", Wire.endTransmission(false));
  }
  report("heard ", heard);
  report("count ", Wire.requestFrom(TARGET_ADDRESS, uint8_t{2}));
  report("read ", Wire.read());
}

void loop() {}
