// The measured half of benchmarks/store/open.py. Each step is a process of its own, so that its peak memory
// is its own too.
#include <cstdio>
#include <string>
#include <vector>

#include "base/text.h"
#include "capture/load.h"
#include "store/capture_generator.h"

namespace sightline::benchmark {
namespace {

// One line of JSON.
Result<std::string> run_step(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == "open") {
    const auto store = load_capture(words[1]);
    if (!store) return store.error();
    if (!store->warnings().empty()) return Error{store->warnings().front()};
    // Waits in a queue are derived at load, and not among the slices that were written.
    uint64_t written = store->slice_count();
    for (const Track& track : store->tracks()) {
      for (const Row& row : track.rows)
        written -= track.info.kind == TrackKind::kQueuedBatches ? row.size() : 0;
    }
    return concat(R"({"slices":)", written, "}");
  }
  const auto slices = words.size() == 3 ? parse_number<uint64_t>(words[2]) : std::nullopt;
  if (!slices || words[0] != "generate")
    return Error{"Usage: store-benchmark generate FILE SLICES | open FILE"};
  const auto capture = generate_capture(words[1], *slices);
  if (!capture) return capture.error();
  return concat(R"({"slices":)", capture->slices, R"(,"frames":)", capture->frames, R"(,"bytes":)",
                capture->bytes, "}");
}

}  // namespace
}  // namespace sightline::benchmark

int main(int count, char** words) {
  const auto line = sightline::benchmark::run_step({words + 1, words + count});
  std::fprintf(line ? stdout : stderr, "%s\n", (line ? *line : line.error().message).c_str());
  return line ? 0 : 2;
}
