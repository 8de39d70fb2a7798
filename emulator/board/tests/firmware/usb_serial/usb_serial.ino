// Prints before the USB port is open and after, then echoes in upper case.
void setup() {
  Serial.begin(9600);
  Serial.println("too early");
  while (!Serial) {
  }
  Serial.println(Serial.baud());
  // A whole number of packets, and then many.
  for (uint8_t i = 0; i < 64; i++) Serial.write('x');
  delay(50);
  for (uint8_t i = 0; i < 100; i++) Serial.print("0123456789");
  // The host must hold input back for as long as the sketch does not read.
  delay(300);
}

void loop() {
  if (Serial.available()) Serial.write(toupper(Serial.read()));
}
