/* Uses all of sightline.h from strict C99, and prints what its requests gave. */
#include <sightline.h>
#include <stdio.h>

int main(void) {
  char name[16];
  int i;
  const int started = sightline_start_capture(SIGHTLINE_CAPTURE_STREAM, 0);
  printf("present %d started %d capturing %d\n", sightline_api() != NULL, started, sightline_is_capturing());
  sightline_thread_name("The main thread of a C program");
  sightline_zone_begin("Load");
  for (i = 0; i < 3; ++i) {
    sprintf(name, "Level %d", i);
    sightline_zone_begin(name);
    name[0] = 'X';
    sightline_counter("Levels", i + 0.5);
    sightline_zone_end();
  }
  sightline_marker("Loaded");
  sightline_zone_end();
  sightline_stop_capture();
  sightline_zone_begin("After the stop");
  sightline_zone_end();
  return 0;
}
