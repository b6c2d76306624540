#include "trace_analyzer/model/description.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "trace_analyzer/model/navigation.h"

namespace sightline::analyzer {
namespace {

constexpr size_t kMostLinks = 16;
constexpr std::string_view kNotMeasured = "n/a";

// Arguments that are shown as a sentence.
constexpr std::pair<std::string_view, std::string_view> kCautions[] = {
    {"untimed", "Untimed: it ran, but no GPU timestamp could be taken for it. Its place is approximate."},
    {"coarse", "Coarse: timed from outside, so the duration may include neighbouring work."},
    {"estimated_alignment", "Estimated alignment: its place against CPU times is estimated, not calibrated."},
    {"startup", "Start-up: this frame is left out of statistics and hitches."},
    {"cut", "Cut: the capture holds only a part of this frame, so statistics leave it out."},
};

constexpr std::pair<std::string_view, std::string_view> kCategoryTitles[] = {
    {category::kFrame, "Frame, on the CPU"}, {category::kGpuFrame, "Frame, on the GPU"},
    {category::kApi, "Vulkan call"},         {category::kBatch, "GPU batch"},
    {category::kLabel, "Debug label"},       {category::kPass, "GPU pass"},
    {category::kCommand, "GPU command"},     {category::kLost, "Gap in the recording"},
};

constexpr std::pair<std::string_view, std::string_view> kBusyTimes[] = {{"cpu_busy_ms", "CPU busy"},
                                                                        {"gpu_busy_ms", "GPU busy"}};

std::optional<std::string_view> look_up(std::span<const std::pair<std::string_view, std::string_view>> table,
                                        std::string_view key) {
  for (const auto& [known, text] : table) {
    if (known == key) return text;
  }
  return std::nullopt;
}

std::string value_text(const ArgumentValue& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return concat(*whole);
  if (const auto* real = std::get_if<double>(&value)) return shortest_decimal(*real);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  return std::string(std::get<std::string_view>(value));
}

std::string fps_text(std::optional<double> fps) {
  return fps ? fixed_decimal(*fps, 1) + " fps" : std::string(kNotMeasured);
}

std::optional<int64_t> measured_duration(const Store& store, SliceRef slice) {
  if (has_flag(store, slice, "untimed")) return std::nullopt;
  return store.time(slice).duration();
}

// A batch's alignment is that of everything in it.
bool is_marked(const Store& store, SliceRef slice, std::string_view flag) {
  return has_flag(store, flag == "estimated_alignment" ? store.batch_of(slice).value_or(slice) : slice, flag);
}

std::vector<std::string> cautions_of(const Document& document, SliceRef slice) {
  std::vector<std::string> cautions;
  for (const auto& [flag, sentence] : kCautions) {
    if (is_marked(document.store, slice, flag)) cautions.emplace_back(sentence);
  }
  if (const auto hitch = document.hitches_by_slice.find(slice); hitch != document.hitches_by_slice.end()) {
    cautions.push_back(
        concat("Hitch: the frames around it take ", milliseconds_text(hitch->second.median_ms), "."));
  }
  return cautions;
}

Section timing_of(const Store& store, SliceRef slice) {
  const auto start = static_cast<double>(store.time(slice).start - store.bounds().start);
  Section timing{"Timing", {{"Duration", duration_text(measured_duration(store, slice))}}};
  const std::string_view kind = store.name(slice).category;
  if (kind == category::kFrame || kind == category::kGpuFrame) {
    for (const auto& [key, title] : kBusyTimes) {
      const ArgumentValue value = store.argument(slice, key).value_or(false);
      const auto* ms = std::get_if<double>(&value);
      timing.properties.push_back(
          {std::string(title), milliseconds_text(ms != nullptr ? std::optional(*ms) : std::nullopt)});
    }
  }
  timing.properties.push_back({"Start", fixed_decimal(start / 1e6, 6) + " ms"});
  return timing;
}

Section arguments_of(const Store& store, SliceRef slice) {
  Section section{store.name(slice).category == category::kCommand ? "Arguments" : "Properties"};
  for (const Argument& argument : store.arguments(slice)) {
    if (look_up(kCautions, argument.key) || look_up(kBusyTimes, argument.key)) continue;
    section.properties.push_back({std::string(argument.key), value_text(argument.value)});
  }
  return section;
}

Section submission_of(const Store& store, SliceRef slice) {
  Section section{"Submission"};
  const auto add_link = [&](const char* name, SliceRef target) {
    section.properties.push_back({name, std::string(store.name(target).text), target});
  };
  const std::vector<Flow> links = submit_links(store, slice);
  for (const Flow& link : std::span(links).first(std::min(links.size(), kMostLinks))) {
    if (link.from == slice) {
      add_link("GPU work", link.to);
    } else {
      add_link("Submitted by", link.from);
    }
    if (is_marked(store, link.to, "untimed")) continue;
    const std::string delay = format_duration(store.time(link.to).start - store.time(link.from).start);
    const bool estimated = is_marked(store, link.to, "estimated_alignment");
    section.properties.push_back({"Submit to start", estimated ? delay + " (estimated)" : delay});
  }
  if (links.size() > kMostLinks)
    section.properties.push_back({"More batches", concat(links.size() - kMostLinks)});
  if (const auto batch = store.batch_of(slice); batch && *batch != slice) add_link("In batch", *batch);
  return section;
}

Section namesakes_of(const Document& document, SliceRef slice) {
  const SliceName& name = document.store.name(slice);
  const auto totals = document.totals.find(name.category);
  if (totals == document.totals.end()) return {};
  for (const SliceTotals& entry : totals->second) {
    if (entry.name != name.text || entry.count < 2) continue;
    return {"All of this name",
            {{"Count", concat(entry.count)},
             {"Mean", duration_text(entry.mean_ns)},
             {"Longest", duration_text(entry.max_ns), entry.longest}}};
  }
  return {};
}

Section frames_of(const Document& document) {
  const FrameStatistics& frames = document.statistics;
  if (frames.measured == 0) {
    return {"Frames",
            {{"Count", concat(frames.count)}, {"Statistics", "n/a: there is no whole frame after start-up"}}};
  }
  std::string count = concat(frames.count);
  if (frames.measured != frames.count) count += concat(" (", frames.measured, " in statistics)");
  return {"Frames",
          {{"Count", count},
           {"Average", fps_text(frames.avg_fps)},
           {"1% low", fps_text(frames.low_1pct_fps)},
           {"Median", milliseconds_text(frames.p50_ms)},
           {"95th percentile", milliseconds_text(frames.p95_ms)},
           {"99th percentile", milliseconds_text(frames.p99_ms)},
           {"Longest", milliseconds_text(frames.max_ms)},
           {"Mean CPU busy", milliseconds_text(frames.mean_cpu_busy_ms)},
           {"Mean GPU busy", milliseconds_text(frames.mean_gpu_busy_ms)},
           {"Hitches", concat(document.hitches.size())}}};
}

}  // namespace

std::string process_title(const Process& process) {
  return concat(process.name, " (PID ", process.pid, ")");
}

std::string duration_text(std::optional<int64_t> nanoseconds) {
  return nanoseconds ? format_duration(*nanoseconds) : std::string(kNotMeasured);
}

std::string milliseconds_text(std::optional<double> milliseconds) {
  return milliseconds ? format_duration(std::llround(*milliseconds * 1e6)) : std::string(kNotMeasured);
}

Description describe_slice(const Document& document, SliceRef slice) {
  const Store& store = document.store;
  const SliceName& name = store.name(slice);
  const TrackInfo& track = store.tracks()[slice.track].info;
  std::string subtitle(look_up(kCategoryTitles, name.category).value_or(name.category));
  if (track.kind >= TrackKind::kBatches) {
    subtitle += concat(" · ", track.kind == TrackKind::kThread ? track.name : track.group);
  }
  Description description{std::string(name.text),
                          subtitle,
                          cautions_of(document, slice),
                          {timing_of(store, slice), arguments_of(store, slice), submission_of(store, slice),
                           namesakes_of(document, slice)}};
  std::erase_if(description.sections, [](const Section& section) { return section.properties.empty(); });
  return description;
}

Description describe_capture(const Document& document) {
  const Store& store = document.store;
  Description description{
      "Summary",
      concat(format_duration(store.bounds().duration()), " · ", count_of(store.slice_count(), "slice")),
      {},
      {frames_of(document)}};
  if (const Track* frames = store.main_frames(); frames != nullptr && store.processes().size() > 1) {
    description.sections[0].heading += concat(" of ", process_title(store.processes()[frames->info.process]));
  }
  for (const Process& process : store.processes()) {
    Section& section = description.sections.emplace_back(Section{process_title(process)});
    for (const auto& [name, value] : process.facts) section.properties.push_back({name, value});
  }
  if (!document.warnings.empty()) {
    Section& section = description.sections.emplace_back(Section{"Warnings"});
    for (const std::string& warning : document.warnings) section.properties.push_back({"", warning});
  }
  return description;
}

std::string describe_briefly(const Document& document, SliceRef slice) {
  const Store& store = document.store;
  std::string text =
      concat(to_printable(store.name(slice).text), "\n", duration_text(measured_duration(store, slice)));
  for (const std::string& caution : cautions_of(document, slice)) text += concat("\n", caution);
  return text;
}

}  // namespace sightline::analyzer
