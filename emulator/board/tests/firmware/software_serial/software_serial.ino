// Greets at Wokwi's rate, then answers each line in upper case at 9600 baud, over software serial on pins 10 and 11.
#include <SoftwareSerial.h>

SoftwareSerial port(10, 11);

void setup() {
  port.begin(115200);
  port.println("hello");
  port.begin(9600);
}

void loop() {
  if (!port.available()) return;
  String line = port.readStringUntil('\n');
  line.toUpperCase();
  port.println(line);
}
