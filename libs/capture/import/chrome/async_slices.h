#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "capture/import/chrome/event.h"
#include "capture/store/store_builder.h"

namespace sightline::chrome {

// Makes slices of async events, nestable (b, n, e) and legacy (S, T, p, F). An operation goes to a track that
// is named after it, in the process that began it, and everything nested in it goes there too.
class AsyncSlices {
 public:
  explicit AsyncSlices(StoreBuilder& builder) : builder_(builder) {}

  void add(const Event& event, ProcessId process, std::span<const Argument> arguments);
  void finish(const Progress& progress);

 private:
  struct Mark {
    int64_t time;
    uint64_t operation;
    std::string_view name;
    std::string_view category;
    std::span<const Argument> arguments;
    ProcessId process;
    char phase;
  };
  struct Span {
    // The one that names it.
    const Mark* mark;
    int64_t start;
    // The outermost span around it, or itself.
    size_t root;
    const Mark* end = nullptr;
    // For a legacy operation: its latest step.
    std::optional<size_t> step;
    TrackId track = 0;
  };
  struct Lane {
    TrackId track;
    int64_t busy_until;
  };
  using OpenSpans = std::vector<size_t>;

  std::optional<size_t> find_open(const OpenSpans& open, const Mark& mark, bool by_name) const;
  void match(const Mark& mark, OpenSpans& open);
  void end_step(Span& operation, const Mark& mark);
  TrackId track_for(const Span& root);
  void add_to_store(const Span& span);

  StoreBuilder& builder_;
  std::vector<Mark> marks_;
  Arena<Argument> kept_arguments_;
  std::vector<Span> spans_;
  std::map<ProcessId, std::unordered_map<std::string_view, std::vector<Lane>>> lanes_;
};

}  // namespace sightline::chrome
