#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.h"
#include "capture/import/frame_log/series.h"
#include "capture/timeline/clock_map.h"

namespace sightline::frame_log {
namespace {

// Windows runs its performance counter at 10 MHz nearly everywhere.
constexpr double kUsualCounterTick = 100;
// A log's times and frame times are rounded, and are read a moment apart.
constexpr int64_t kTimeSlack = 500'000;

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// Calls visit(the step in the time column, the nanoseconds that the frame times make of it).
template <class Visit>
void for_each_step(const Series& series, Visit visit) {
  for (size_t i = 1; i < series.entries.size(); ++i) {
    const Entry& before = series.entries[i - 1];
    const Entry& entry = series.entries[i];
    const int64_t expected = before.row.frame.cpu.end - before.row.time_in_frame + entry.row.time_in_frame;
    if (entry.part == before.part) visit(*entry.time - *before.time, static_cast<double>(expected));
  }
}

// Versions differ in the unit that they write under one name, so the frame times have the last word.
double find_time_unit(const Layout& layout, const std::vector<Series>& all) {
  if (layout.is_own) return layout.ns_per_time_unit;
  std::vector<double> units;
  for (const Series& series : all) {
    for_each_step(series, [&](double step, double expected) {
      if (step > 0 && expected > 0) units.push_back(expected / step);
    });
  }
  const double stated = layout.ns_per_time_unit;
  if (units.empty()) return stated != 0 ? stated : kUsualCounterTick;
  const double measured = median_of(units);
  for (const double unit : {1e9, 1e6, 1e3, stated != 0 ? 1 : kUsualCounterTick}) {
    if (std::abs(measured / unit - 1) < 0.05) return unit;
  }
  return stated != 0 ? stated : measured;
}

void label_if_sampled(Series& series, double unit, StoreBuilder& builder) {
  std::vector<double> steps;
  size_t strays = 0;
  for_each_step(series, [&](double step, double expected) {
    steps.push_back(step * unit);
    if (std::abs(step * unit - expected) > std::max<double>(expected / 4, kTimeSlack)) ++strays;
  });
  series.sampled = strays * 2 > steps.size();
  if (!series.sampled) return;
  builder.add_warning(
      concat("This log is sampled, with a row every ", format_duration(std::llround(median_of(steps))),
             " rather than one for each frame, so its figures describe only those samples and "
             "miss hitches; set MangoHud's log_interval=0 to log every frame."));
}

// False if the time column is missing, or says nothing.
bool keep_timed_entries(std::vector<Series>& all, StoreBuilder& builder) {
  size_t total = 0;
  size_t timed = 0;
  for (const Series& series : all) {
    total += series.entries.size();
    for (const Entry& entry : series.entries) timed += entry.time ? 1 : 0;
  }
  const bool stands_still =
      total > all.size() && std::all_of(all.begin(), all.end(), [](const Series& series) {
        return std::all_of(series.entries.begin(), series.entries.end(),
                           [&](const Entry& entry) { return entry.time == series.entries[0].time; });
      });
  if (timed * 2 <= total || stands_still) return false;
  builder.add_skipped("rows without a time", total - timed);
  for (Series& series : all) {
    std::erase_if(series.entries, [](const Entry& entry) { return !entry.time; });
    std::stable_sort(series.entries.begin(), series.entries.end(), [](const Entry& a, const Entry& b) {
      return std::tie(a.part, a.time) < std::tie(b.part, b.time);
    });
  }
  std::erase_if(all, [](const Series& series) { return series.entries.empty(); });
  return true;
}

void move_frame(Frame& frame, int64_t start) {
  frame.cpu = {start, start + frame.cpu.end};
  if (frame.gpu) frame.gpu = {start + frame.gpu->start, start + frame.gpu->end};
}

}  // namespace

void place_frames(const Layout& layout, std::vector<Series>& all, StoreBuilder& builder) {
  const bool timed = keep_timed_entries(all, builder);
  if (!timed)
    builder.add_warning("The log does not say when its frames happened, so they are shown end to end.");
  const double unit = timed ? find_time_unit(layout, all) : 0;
  // Times are subtracted before they are scaled, since a performance counter has all the digits of a double.
  const double reference = timed && !layout.is_own ? *all[0].entries[0].time : 0;
  const auto start_of = [&](const Entry& entry) {
    const double since = timed ? (*entry.time - reference) * unit : 0;
    return std::llround(std::clamp(since, -1e18, 1e18)) - (timed ? entry.row.time_in_frame : 0);
  };
  int64_t origin = 0;
  for (const Series& series : all) origin = std::min<int64_t>(origin, start_of(series.entries[0]));

  for (Series& series : all) {
    if (timed && layout.may_be_sampled) label_if_sampled(series, unit, builder);
    std::optional<int64_t> previous_end;
    for (Entry& entry : series.entries) {
      int64_t start = start_of(entry) - origin;
      if (previous_end && start < *previous_end + (layout.is_own ? 0 : kTimeSlack)) start = *previous_end;
      move_frame(entry.row.frame, clamp_time(start));
      previous_end = entry.row.frame.cpu.end;
    }
  }
}

}  // namespace sightline::frame_log
