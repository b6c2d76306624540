#include "capture/import/frame_log/layout.h"

#include <cmath>

namespace sightline::frame_log {
namespace {

using Nanoseconds = std::optional<int64_t>;

// Eleven days. It keeps sums of times in range.
constexpr double kLongestMilliseconds = 1e9;

struct KnownCounter {
  std::string_view column;
  std::string_view other_spelling;
  std::string_view name;
  std::string_view unit;
  bool zero_is_absent = false;
};

constexpr KnownCounter kPresentMonCounters[] = {
    {"msinpresentapi", "", "In present call", "ms"},
    {"mscpuwait", "cpuwait", "CPU wait", "ms"},
    {"msgpulatency", "gpulatency", "Frame start to GPU start", "ms"},
    {"msgpuwait", "gpuwait", "GPU wait", "ms"},
    {"msvideobusy", "videobusy", "Video engine busy", "ms"},
    {"msgpuvideoactive", "", "Video engine busy", "ms"},
    {"msrenderpresentlatency", "msuntilrendercomplete", "Present to GPU end", "ms"},
    {"msuntildisplayed", "", "Present to display", "ms", true},
    {"msdisplaylatency", "displaylatency", "Frame start to display", "ms", true},
    {"msbetweendisplaychange", "", "Between display changes", "ms", true},
    {"msdisplayedtime", "displayedtime", "On screen", "ms", true},
    {"msanimationerror", "animationerror", "Animation error", "ms"},
    {"mspclatency", "", "PC latency", "ms", true},
    {"msinstrumentedlatency", "instrumentedlatency", "Instrumented latency", "ms", true},
    {"mssinceinput", "", "Input to present", "ms", true},
    {"msallinputtophotonlatency", "allinputtophotonlatency", "Input to photon", "ms", true},
    {"msclicktophotonlatency", "clicktophotonlatency", "Click to photon", "ms", true},
    {"mspsocompiletime", "", "Pipeline compiles", "ms"},
    {"cpuutilization", "", "CPU load", "%"},
    {"cpufrequency", "", "CPU clock", "MHz"},
    {"cputemperature", "", "CPU temperature", "°C"},
    {"cpupower", "", "CPU power", "W"},
    {"gpuutilization", "", "GPU load", "%"},
    {"gpufrequency", "", "GPU clock", "MHz"},
    {"gpumemoryfrequency", "", "GPU memory clock", "MHz"},
    {"gputemperature", "", "GPU temperature", "°C"},
    {"gpupower", "", "GPU power", "W"},
    {"gpumemorysizeused", "", "GPU memory used", "B"}};

constexpr KnownCounter kMangoHudCounters[] = {{"cpuload", "", "CPU load", "%"},
                                              {"cpumhz", "", "CPU clock", "MHz"},
                                              {"cputemp", "", "CPU temperature", "°C"},
                                              {"cpupower", "", "CPU power", "W"},
                                              {"gpuload", "", "GPU load", "%"},
                                              {"gpucoreclock", "", "GPU clock", "MHz"},
                                              {"gpumemclock", "", "GPU memory clock", "MHz"},
                                              {"gputemp", "", "GPU temperature", "°C"},
                                              {"gpupower", "", "GPU power", "W"},
                                              {"gpuvramused", "", "GPU memory used", "GiB"},
                                              {"ramused", "", "Memory used", "GiB"},
                                              {"swapused", "", "Swap used", "GiB"},
                                              {"processrss", "", "Process memory", "GiB"}};

void find_counters(Table& table, std::span<const KnownCounter> known, Layout& layout) {
  for (const KnownCounter& counter : known) {
    const std::string_view other = counter.other_spelling.empty() ? counter.column : counter.other_spelling;
    if (const Column column = table.find({counter.column, other})) {
      layout.counters.push_back({*column, counter.name, counter.unit, counter.zero_is_absent});
    }
  }
}

Nanoseconds from_milliseconds(std::optional<double> ms) {
  if (!ms || std::abs(*ms) > kLongestMilliseconds) return std::nullopt;
  return std::llround(*ms * 1e6);
}

Nanoseconds length_in(const Table& row, Column column) {
  const Nanoseconds length = from_milliseconds(row.number(column));
  return length >= 0 ? length : std::nullopt;
}

Nanoseconds sum_of(Nanoseconds a, Nanoseconds b) {
  return a && b ? Nanoseconds(*a + *b) : std::nullopt;
}

std::optional<Interval> interval_between(Nanoseconds start, Nanoseconds end) {
  return start && end > start ? std::optional(Interval{*start, *end}) : std::nullopt;
}

std::optional<LogRow> logged_row(Nanoseconds length) {
  if (length <= 0) return std::nullopt;
  return LogRow{{.cpu = {0, *length}, .logged = true}, *length};
}

struct PresentMonColumns {
  explicit PresentMonColumns(Table& table)
      : between_presents(table.find({"msbetweenpresents"})),
        between_starts(table.find({"frametime", "msbetweenappstart"})),
        cpu_busy(table.find({"mscpubusy", "cpubusy"})),
        cpu_wait(table.find({"mscpuwait", "cpuwait"})),
        gpu_latency(table.find({"msgpulatency", "gpulatency"})),
        gpu_time(table.find({"msgputime", "gputime"})),
        gpu_busy(table.find({"msgpubusy", "gpubusy", "msgpuactive"})),
        gpu_wait(table.find({"msgpuwait", "gpuwait"})),
        until_render_start(table.find({"msuntilrenderstart"})),
        until_render_complete(table.find({"msuntilrendercomplete"})) {}

  // A frame ends at its present, as Sightline's do. The 2.x layout has only frames that start with their CPU
  // work, and 1.x gives GPU times from the present.
  std::optional<LogRow> operator()(const Table& row) const {
    const Nanoseconds busy = length_in(row, cpu_busy);
    std::optional<LogRow> read = logged_row(between_presents ? length_in(row, between_presents)
                                            : between_starts ? length_in(row, between_starts)
                                                             : sum_of(busy, length_in(row, cpu_wait)));
    if (!read) return read;
    Frame& frame = read->frame;
    const int64_t cpu_start = between_presents ? frame.cpu.end - busy.value_or(frame.cpu.end) : 0;
    read->time_in_frame = time_is_of_cpu_start ? cpu_start
                          : between_presents   ? frame.cpu.end
                                               : busy.value_or(0);
    frame.cpu_busy = busy;
    frame.gpu_busy = length_in(row, gpu_busy);
    if (until_render_start) {
      frame.gpu =
          interval_between(sum_of(frame.cpu.end, from_milliseconds(row.number(until_render_start))),
                           sum_of(frame.cpu.end, from_milliseconds(row.number(until_render_complete))));
    } else {
      const Nanoseconds start = sum_of(cpu_start, length_in(row, gpu_latency));
      const Nanoseconds length =
          gpu_time ? length_in(row, gpu_time) : sum_of(frame.gpu_busy, length_in(row, gpu_wait));
      frame.gpu = interval_between(start, sum_of(start, length));
    }
    return read;
  }

  Column between_presents, between_starts, cpu_busy, cpu_wait;
  Column gpu_latency, gpu_time, gpu_busy, gpu_wait, until_render_start, until_render_complete;
  bool time_is_of_cpu_start = false;
};

std::optional<Layout> present_mon_layout(Table& table) {
  PresentMonColumns columns(table);
  Layout layout{.format = "PresentMon log",
                .process = table.find({"application"}),
                .pid = table.find({"processid"}),
                .series = table.find({"swapchainaddress"})};
  const bool is_second_layout =
      (columns.cpu_busy && columns.cpu_wait) ||
      (columns.between_starts && (layout.process || layout.pid || columns.cpu_busy));
  if (!columns.between_presents && !is_second_layout) return std::nullopt;
  layout.frame_time = columns.between_presents ? columns.between_presents
                      : columns.between_starts ? columns.between_starts
                                               : columns.cpu_busy;
  const std::pair<std::string_view, double> times[] = {{"timeinseconds", 1e9},
                                                       {"timeinms", 1e6},
                                                       {"timeinqpc", 0},
                                                       {"timeindatetime", 1e9},
                                                       {"qpctime", 0},
                                                       {"cpustarttime", 1e6},
                                                       {"cpustarttimeinms", 1e6},
                                                       {"cpustarttimeinseconds", 1e9},
                                                       {"cpustartqpctime", 1e6},
                                                       {"cpustartqpctimeinms", 1e6},
                                                       {"cpustartqpc", 0},
                                                       {"cpustartdatetime", 1e9}};
  for (const auto& [name, unit] : times) {
    const Column column = table.find({name});
    if (!column || layout.time) continue;
    layout.time = column;
    layout.ns_per_time_unit = unit;
    columns.time_is_of_cpu_start = name.starts_with("cpustart");
  }
  const std::pair<std::string_view, std::string_view> details[] = {
      {"presentmode", "present_mode"}, {"presentruntime", "runtime"},      {"runtime", "runtime"},
      {"frametype", "frame_type"},     {"syncinterval", "sync_interval"},  {"presentflags", "present_flags"},
      {"dropped", "dropped"},          {"allowstearing", "allows_tearing"}};
  for (const auto& [name, key] : details) {
    if (const Column column = table.find({name})) layout.details.push_back({*column, key});
  }
  find_counters(table, kPresentMonCounters, layout);
  layout.read_row = columns;
  return layout;
}

std::optional<Layout> mango_hud_layout(Table& table) {
  const Column fps = table.find({"fps"});
  Layout layout{.format = "MangoHud log",
                .frame_time = table.find({"frametime"}),
                .time = table.find({"elapsed"}),
                .ns_per_time_unit = 1,
                .may_be_sampled = true};
  if (!layout.frame_time || (!fps && !layout.time)) return std::nullopt;
  find_counters(table, kMangoHudCounters, layout);
  layout.read_row = [fps, frame_time = layout.frame_time](const Table& row) {
    std::optional<double> time = row.number(frame_time);
    // Early versions wrote microseconds under the same name.
    const double per_second = time.value_or(0) * row.number(fps).value_or(0);
    if (per_second > 0.9e6 && per_second < 1.1e6) *time /= 1000;
    return logged_row(from_milliseconds(time));
  };
  return layout;
}

struct OwnColumns {
  explicit OwnColumns(Table& table)
      : number(table.find({"frame"})),
        start(table.find({"startms"})),
        length(table.find({"framems"})),
        cpu_busy(table.find({"cpubusyms"})),
        gpu_busy(table.find({"gpubusyms"})),
        gpu_start(table.find({"gpustartms"})),
        gpu_end(table.find({"gpuendms"})),
        draws(table.find({"draws"})),
        dispatches(table.find({"dispatches"})),
        submits(table.find({"submits"})),
        in_statistics(table.find({"instatistics"})) {}

  std::optional<LogRow> operator()(const Table& row) const {
    const auto count = [&](Column column) -> std::optional<uint32_t> {
      const double value = row.number(column).value_or(-1);
      return value >= 0 && value <= UINT32_MAX ? std::optional(static_cast<uint32_t>(value)) : std::nullopt;
    };
    const auto since_start = [&](Column column) {
      const auto time = row.number(column);
      return time ? from_milliseconds(*time - row.number(start).value_or(0)) : std::nullopt;
    };
    const Nanoseconds frame_length = length_in(row, length);
    if (!frame_length) return std::nullopt;
    Frame frame{.number = count(number).value_or(0),
                .cpu = {0, *frame_length},
                .cpu_busy = length_in(row, cpu_busy),
                .gpu_busy = length_in(row, gpu_busy),
                .draws = count(draws),
                .dispatches = count(dispatches),
                .submits = count(submits).value_or(0)};
    if (start) frame.gpu = interval_between(since_start(gpu_start), since_start(gpu_end));
    const bool counts = count(in_statistics) != 0U;
    frame.logged = !count(submits) || frame.number == 0 || (frame.number == 1 && counts);
    frame.cut = !counts && !frame.is_startup();
    return LogRow{frame};
  }

  Column number, start, length, cpu_busy, gpu_busy, gpu_start, gpu_end, draws, dispatches, submits,
      in_statistics;
};

std::optional<Layout> own_layout(Table& table) {
  const OwnColumns columns(table);
  if (!columns.length) return std::nullopt;
  return Layout{.format = "Sightline frames CSV",
                .process = table.find({"process"}),
                .pid = table.find({"pid"}),
                .series = table.find({"series"}),
                .frame_time = columns.length,
                .time = columns.start,
                .sampled = table.find({"sampled"}),
                .is_own = true,
                .read_row = columns};
}

}  // namespace

std::optional<Layout> recognize_layout(Table& table) {
  for (const auto recognize : {present_mon_layout, mango_hud_layout, own_layout}) {
    Table tried = table;
    std::optional<Layout> layout = recognize(tried);
    if (!layout) continue;
    table = std::move(tried);
    return layout;
  }
  return std::nullopt;
}

}  // namespace sightline::frame_log
