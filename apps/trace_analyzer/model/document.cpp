#include "trace_analyzer/model/document.h"

#include <mutex>

#include "analysis/conclusions.h"
#include "base/text.h"
#include "capture/load.h"
#include "capture/pool/recovery.h"
#include "trace_analyzer/model/navigation.h"

namespace sightline::analyzer {

Document::Document(std::string file, Store loaded)
    : path(std::move(file)),
      store(std::move(loaded)),
      statistics(frame_statistics(store)),
      hitches(find_hitches(store)),
      series(frame_series(store)),
      conclusions(std::make_shared<Conclusions>(conclude(store, hitches))) {
  for (const Hitch& hitch : hitches) {
    if (const auto slice = slice_of_frame(store, hitch.index)) hitches_by_slice[*slice] = hitch;
  }
  if (store.lost_events() != 0) {
    warnings.push_back(concat(count_of(store.lost_events(), "event"),
                              " could not be recorded, so the timeline has gaps and totals are too low."));
  }
  warnings.insert(warnings.end(), store.warnings().begin(), store.warnings().end());
}

Result<DocumentPtr> open_document(const std::string& path, Progress& progress) {
  // The program may have crashed since the analyzer started, leaving the end of this capture in its pool.
  const std::vector<Error> failures = recover_captures();
  Result<Store> store = load_capture(path, progress);
  if (!store) return store.error();
  auto document = std::make_shared<Document>(path, std::move(*store));
  for (const Error& failure : failures) document->warnings.push_back(failure.message);
  return DocumentPtr(std::move(document));
}

std::vector<Error> recover_captures() {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  return recover_abandoned_captures().failures;
}

}  // namespace sightline::analyzer
