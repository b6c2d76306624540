/* Prints what an empty zone costs its thread: the best of 100 bursts, with rests in which the pool is
 * drained. */
#include <sightline.h>
#include <stdio.h>
#include <time.h>

static double thread_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void) {
  enum { kZones = 10000 };
  const struct timespec rest = {0, 20000000};
  double best = 1e9;
  for (int burst = 0; burst < 100; ++burst) {
    const double start = thread_ns();
    for (int i = 0; i < kZones; ++i) {
      sightline_zone_begin("Update");
      sightline_zone_end();
    }
    const double each = (thread_ns() - start) / kZones;
    if (each < best) best = each;
    nanosleep(&rest, NULL);
  }
  printf("%.1f ns a zone\n", best);
  return 0;
}
