#include "settings.h"

#include <CLI/CLI.hpp>
#include <cstdlib>

namespace sightline::benchmark {

Settings parse_settings(int argc, char** argv) {
  Settings settings;
  CLI::App app("Records many tiny draws each frame, submits them, waits, and prints the timings as JSON.");
  app.option_defaults()->always_capture_default();
  const CLI::Range count(1, 1'000'000);
  app.add_option("--frames", settings.frames, "Frames to measure")->check(count);
  app.add_option("--warm-up", settings.warm_up_frames, "Frames to run before those");
  app.add_option("--passes", settings.passes, "Passes for each thread")->check(count);
  app.add_option("--draws", settings.draws, "Draws in a pass, each after a push constant")->check(count);
  app.add_option("--threads", settings.threads, "Recording threads, each with a pool and a buffer")
      ->check(CLI::Range(1, 256));
  app.add_option("--draws-per-second", settings.draws_per_second, "Sleep between frames to keep this pace");
  auto* timestamps = app.add_flag("--own-timestamps", settings.own_timestamps,
                                  "Write a timestamp after each draw, and read all back each frame");
  app.add_flag("--record-only", settings.record_only, "Submit nothing")->excludes(timestamps);
  app.add_flag("--pause", settings.pause,
               "Print \"ready\" and wait for a line before the first frame; wait for another before exit");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  return settings;
}

}  // namespace sightline::benchmark
