// What the columns of each kind of frame log mean.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "capture/import/frame_log/table.h"
#include "capture/timeline/frame.h"

namespace sightline::frame_log {

struct LogRow {
  // Its intervals count from its own start. Its number is 0 unless the log has one.
  Frame frame;
  // How long after the frame's start the moment in the time column is.
  int64_t time_in_frame = 0;
};

struct CounterColumn {
  size_t column;
  std::string_view name;
  std::string_view unit;
  // The log writes 0 for "did not happen".
  bool zero_is_absent = false;
};

// Its text becomes an argument of the frame's slice.
struct DetailColumn {
  size_t column;
  std::string_view key;
};

struct Layout {
  std::string_view format;
  Column process;
  Column pid;
  Column series;
  Column frame_time;
  Column time;
  Column sampled;
  // 0 for a performance counter, whose rate the log does not give.
  double ns_per_time_unit = 1e6;
  // It can be told to write a row every so often, rather than one for each frame.
  bool may_be_sampled = false;
  // Sightline wrote it: times are exact, and `series` holds the names of tracks.
  bool is_own = false;
  std::vector<CounterColumn> counters;
  std::vector<DetailColumn> details;
  // Nothing if the row has no frame time.
  std::function<std::optional<LogRow>(const Table&)> read_row;
};

// Nothing if the header is not that of a frame log.
std::optional<Layout> recognize_layout(Table& table);

}  // namespace sightline::frame_log
