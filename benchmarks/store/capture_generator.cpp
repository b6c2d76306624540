#include "store/capture_generator.h"

#include "base/os/file.h"
#include "capture/format/sltrace_encoder.h"
#include "store/game_simulation.h"

namespace sightline::benchmark {

Result<GeneratedCapture> generate_capture(const std::string& path, uint64_t slices, uint64_t seed) {
  constexpr size_t kBytesPerWrite = size_t{1} << 20;
  os::remove_file(path);
  auto file = os::File::open(path, os::File::Access::kCreateNew);
  if (!file) return file.error();
  SltraceEncoder encoder(seed, false);
  GameSimulation game(encoder, seed);
  uint64_t written = 0;
  for (bool done = false; !done;) {
    game.play_frame();
    done = game.slices() >= slices;
    if (done) game.quit();
    if (!done && encoder.pending().size() < kBytesPerWrite) continue;
    if (const Status status = file->write_at(written, encoder.pending()); !status) return status.error();
    written += encoder.pending().size();
    encoder.pending().clear();
  }
  return GeneratedCapture{game.slices(), game.frames(), written};
}

}  // namespace sightline::benchmark
