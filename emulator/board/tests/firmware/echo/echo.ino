// Opens its port late, and says much more than it hears.
void setup() {
  delay(300);
  Serial.begin(115200);
  Serial.println("ready");
}

void loop() {
  if (!Serial.available()) return;
  const String line = Serial.readStringUntil('\n');
  Serial.print("I heard you say: ");
  Serial.println(line);
}
