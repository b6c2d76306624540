#include <filesystem>

#include "analysis/frame_statistics.h"
#include "analysis/hitches.h"
#include "analysis/top_slices.h"
#include "base/log.h"
#include "base/os/replacement_file.h"
#include "base/text.h"
#include "capture/export.h"
#include "capture/load.h"
#include "commands.h"
#include "output.h"

namespace sightline::cli {
namespace {

constexpr size_t kTopCount = 10;

Json milliseconds(std::optional<int64_t> nanoseconds) {
  return nanoseconds ? Json(to_milliseconds(*nanoseconds)) : Json();
}

Json top_as_json(const Store& store, std::string_view category) {
  Json rows = Json::array();
  for (const SliceTotals& totals : top_slices(store, category, kTopCount)) {
    rows.push_back({{"name", totals.name},
                    {"count", totals.count},
                    {"total_ms", milliseconds(totals.total_ns)},
                    {"mean_ms", milliseconds(totals.mean_ns)},
                    {"max_ms", milliseconds(totals.max_ns)}});
  }
  return rows;
}

Json report_as_json(const Store& store) {
  const FrameStatistics frames = frame_statistics(store);
  Json hitches = Json::array();
  for (const Hitch& hitch : find_hitches(store)) {
    hitches.push_back({{"frame", hitch.frame}, {"ms", hitch.ms}, {"cause", nullptr}});
  }
  Json processes = Json::array();
  for (const Process& process : store.processes()) {
    processes.push_back({{"pid", process.pid}, {"name", process.name}});
  }
  return {{"slices", store.slice_count()},
          {"lost_events", store.lost_events()},
          {"warnings", store.warnings()},
          {"verdict", "unknown"},
          {"frames",
           {{"count", frames.count},
            {"measured", frames.measured},
            {"avg_fps", or_null(frames.avg_fps)},
            {"p50_ms", or_null(frames.p50_ms)},
            {"p95_ms", or_null(frames.p95_ms)},
            {"p99_ms", or_null(frames.p99_ms)},
            {"max_ms", or_null(frames.max_ms)},
            {"low_1pct_fps", or_null(frames.low_1pct_fps)},
            {"cpu_busy_ms", or_null(frames.mean_cpu_busy_ms)},
            {"gpu_busy_ms", or_null(frames.mean_gpu_busy_ms)}}},
          {"hitches", hitches},
          {"top_passes", top_as_json(store, category::kPass)},
          {"top_calls", top_as_json(store, category::kApi)},
          {"processes", processes}};
}

std::string overview_text(const Store& store) {
  std::string text =
      concat(count_of(store.slice_count(), "slice"), ", ", count_of(store.lost_events(), "lost event"), "\n");
  for (const std::string& warning : store.warnings())
    text += concat("Warning: ", to_printable(warning), "\n");
  for (const Process& process : store.processes()) {
    std::vector<std::vector<std::string>> facts;
    facts.reserve(process.facts.size());
    for (const auto& [key, value] : process.facts) facts.push_back({key, value});
    text += concat("\n", to_printable(process.name), " (PID ", process.pid, ")\n",
                   format_table(facts, "ll", "  "));
  }
  return text;
}

std::string frames_text(const Store& store) {
  const FrameStatistics frames = frame_statistics(store);
  std::string text = concat("\nFrames: ", frames.count);
  if (frames.measured != frames.count) {
    text += concat(" (", frames.count - frames.measured, " left out of the figures as start-up or cut)");
  }
  return concat(text, "\n",
                format_table({{"Average", with_unit(frames.avg_fps, 1, "FPS")},
                              {"1% low", with_unit(frames.low_1pct_fps, 1, "FPS")},
                              {"Median", with_unit(frames.p50_ms, 3, "ms")},
                              {"95th percentile", with_unit(frames.p95_ms, 3, "ms")},
                              {"99th percentile", with_unit(frames.p99_ms, 3, "ms")},
                              {"Slowest", with_unit(frames.max_ms, 3, "ms")},
                              {"Mean CPU busy", with_unit(frames.mean_cpu_busy_ms, 3, "ms")},
                              {"Mean GPU busy", with_unit(frames.mean_gpu_busy_ms, 3, "ms")}},
                             "lr", "  "));
}

std::string hitches_text(const Store& store) {
  if (frame_statistics(store).measured == 0) return {};
  std::vector<Hitch> hitches = find_hitches(store);
  const std::string title =
      concat("\nHitches: ", hitches.size(),
             hitches.size() > kTopCount ? concat(", the worst ", kTopCount, " below") : "");
  std::stable_sort(hitches.begin(), hitches.end(),
                   [](const Hitch& a, const Hitch& b) { return a.ms > b.ms; });
  hitches.resize(std::min(hitches.size(), kTopCount));
  std::vector<std::vector<std::string>> rows;
  rows.reserve(hitches.size());
  for (const Hitch& hitch : hitches) {
    rows.push_back({concat("Frame ", hitch.frame), with_unit(hitch.ms, 1, "ms"),
                    concat("among frames of ", with_unit(hitch.median_ms, 1, "ms"))});
  }
  return concat(title, "\n", format_table(rows, "lrl", "  "));
}

std::string top_text(const Store& store, std::string_view title, std::string_view category) {
  const auto duration = [](std::optional<int64_t> ns) { return ns ? format_duration(*ns) : "n/a"; };
  std::vector<std::vector<std::string>> rows{{"Total", "Count", "Mean", "Longest", "Name"}};
  for (const SliceTotals& totals : top_slices(store, category, kTopCount)) {
    rows.push_back({duration(totals.total_ns), concat(totals.count), duration(totals.mean_ns),
                    duration(totals.max_ns), std::string(totals.name)});
  }
  return rows.size() == 1 ? "" : concat("\n", title, "\n", format_table(rows, "rrrrl", "  "));
}

}  // namespace

Result<int> report(const std::string& path, bool as_json) {
  const auto store = load_capture(path);
  if (!store) return store.error();
  if (as_json) return exit_status_of(print_json(report_as_json(*store), 2));
  return exit_status_of(
      print(concat(to_printable(path), ": ", overview_text(*store), frames_text(*store), hitches_text(*store),
                   top_text(*store, "Top GPU passes", category::kPass),
                   top_text(*store, "Top Vulkan calls on the CPU", category::kApi))));
}

Result<int> export_to(const std::string& path, const std::string& output) {
  // Before the load, which can take long.
  if (const Status known = check_export_format(output); !known) return known.error();
  if (const Status usable = os::check_replaceable(output); !usable) return usable.error();
  if (std::error_code ignored; std::filesystem::equivalent(path, output, ignored)) {
    return Error{concat("Cannot export to ", output, ": it is the capture itself; choose another name.")};
  }
  const auto store = load_capture(path);
  if (!store) return store.error();
  for (const std::string& warning : store->warnings()) log::warning(warning);
  return exit_status_of(export_capture(*store, output));
}

}  // namespace sightline::cli
