// A library whose hot function is in .symtab alone.

static void PLUGIN_LOOP() {
  for (volatile int i = 0; i < 200'000;) i = i + 1;
}

extern "C" __attribute__((visibility("default"))) void plugin_entry() {
  PLUGIN_LOOP();
}
