#pragma once

#include <stdexcept>

#include "base/text.h"
#include "support/slices.h"

namespace sightline::test {

// The time that a counter in percent adds up to.
inline double loaded_ns(const Store& store, std::string_view name) {
  for (const Track& track : store.tracks()) {
    if (track.info.name != name || track.info.unit != "%") continue;
    double sum = 0;
    for (size_t i = 0; i < track.counter.size(); ++i)
      sum += track.counter.value(i) / 100 * static_cast<double>(track.counter.span(i).duration());
    return sum;
  }
  throw std::runtime_error(concat("There is no counter \"", name, "\"."));
}

inline int64_t sliced_ns(const Store& store, uint64_t thread, std::string_view name) {
  int64_t sum = 0;
  for (const Slice& slice : slices(store, {}, name))
    sum += slice.track().info.thread == thread ? slice.time.duration() : 0;
  return sum;
}

inline std::vector<std::string> describe_tracks(const Store& store) {
  std::vector<std::string> lines;
  for (const Track& track : store.tracks()) {
    const TrackInfo& info = track.info;
    std::string& line =
        lines.emplace_back(concat(info.group, "/", info.name, " kind ", static_cast<int>(info.kind),
                                  " thread ", info.thread, " ", info.unit, track.counter.size()));
    for (const Row& row : track.rows) line += concat(" ", row.size());
  }
  return lines;
}

}  // namespace sightline::test
