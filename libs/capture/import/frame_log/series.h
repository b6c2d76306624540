// The rows of a log, from reading them to putting them into the store.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/import/frame_log/layout.h"
#include "capture/store/store_builder.h"

namespace sightline::frame_log {

struct Entry {
  LogRow row;
  // In the unit of the time column.
  std::optional<double> time;
  // Logs that were joined each begin with a header, and their times start again.
  uint32_t part = 0;
  // One for each of the layout's counters; NaN where there is none.
  std::span<const double> values;
  std::span<const Argument> details;
};

// The frames of one swapchain of one process.
struct Series {
  std::string process;
  uint32_t pid = 0;
  std::string name;
  std::vector<Entry> entries;
  bool sampled = false;
};

// Orders each series and moves its frames to their times. It drops rows without a time, and finds out
// whether the log is sampled.
void place_frames(const Layout& layout, std::vector<Series>& all, StoreBuilder& builder);

// Returns the processes that it made, or nothing if it was cancelled.
std::optional<std::vector<ProcessId>> add_series(const Layout& layout, std::vector<Series>& all,
                                                 StoreBuilder& builder, const Progress& progress);

}  // namespace sightline::frame_log
