#include "capture/pool/recovery.h"

#include "base/os/runtime_directory.h"
#include "base/text.h"
#include "capture/flight/ring.h"
#include "capture/pool/drain.h"

namespace sightline {
namespace {

Status fold_into_capture(const Pool& pool, Recovery& recovery) {
  const PoolHeader& header = pool.header();
  const std::string path(header.path.load());
  if (header.output_open == 0 || !os::exists(path)) return {};
  auto file = os::File::open(path, os::File::Access::kUpdate);
  if (!file) return file.error();
  // Another file has taken the path.
  if (!file->try_lock() || !Drain::was_writing(pool, *file)) return {};
  auto drain = Drain::take_over(pool, std::move(*file));
  if (!drain) return drain.error();
  if (Status finished = drain->finish({.reason = meta::END_RECOVERED}); !finished) return finished;
  drain->detach();
  recovery.completed_captures.push_back(path);
  return {};
}

}  // namespace

Recovery recover_abandoned_captures() {
  const auto directory = os::runtime_directory();
  return directory ? recover_abandoned_captures(*directory) : Recovery();
}

Recovery recover_abandoned_captures(const std::string& directory) {
  Recovery recovery;
  for (const std::string& path : files_with_suffix(directory, kFlightSuffix)) {
    const Status saved = recover_flight(path, 0, recovery.flight_recordings);
    if (!saved) recovery.failures.push_back(saved.error());
  }
  for (const std::string& path : files_with_suffix(directory, kPoolSuffix)) {
    auto pool = Pool::open_abandoned(path);
    if (!pool) continue;
    if (const Status folded = fold_into_capture(*pool, recovery)) {
      pool->remove_file();
    } else {
      recovery.failures.push_back(folded.error());
    }
  }
  return recovery;
}

}  // namespace sightline
