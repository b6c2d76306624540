#include "trace_analyzer/stream_view/frame_columns.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "trace_analyzer/model/wording.h"

namespace sightline::analyzer::stream {
namespace {

std::optional<double> in_milliseconds(std::optional<int64_t> nanoseconds) {
  return nanoseconds ? std::optional(to_milliseconds(*nanoseconds)) : std::nullopt;
}

std::optional<double> rate_of(std::optional<int64_t> nanoseconds) {
  return nanoseconds > 0 ? std::optional(1e9 / static_cast<double>(*nanoseconds)) : std::nullopt;
}

std::optional<double> metric_of_frame(const Frame& frame, Metric metric) {
  switch (metric) {
    case Metric::kFrameTime:
      return to_milliseconds(frame.cpu.duration());
    case Metric::kFps:
      return rate_of(frame.cpu.duration());
    case Metric::kCpuBusy:
      return in_milliseconds(frame.cpu_busy);
    case Metric::kGpuBusy:
      return in_milliseconds(frame.gpu_busy);
    case Metric::kWait:
      if (!frame.cpu_busy || frame.logged) return std::nullopt;
      return to_milliseconds(
          std::max<int64_t>(0, frame.cpu.duration() - *frame.cpu_busy - frame.sleep.value_or(0)));
    case Metric::kDraws:
      return frame.draws;
    case Metric::kDispatches:
      return frame.dispatches;
    case Metric::kSubmits:
      return frame.logged ? std::nullopt : std::optional<double>(frame.submits);
    case Metric::kDisplayWait:
      return in_milliseconds(frame.display_wait);
    case Metric::kSleep:
      return in_milliseconds(frame.sleep);
    case Metric::kGpuLatency:
      return in_milliseconds(frame.gpu_latency);
    case Metric::kGpuFps:
      return rate_of(frame.gpu_interval);
    case Metric::kRefreshRate:
      return rate_of(frame.refresh);
    case Metric::kBusiestThread:
      return frame.busiest_thread ? std::optional(100.0 * *frame.busiest_thread) : std::nullopt;
    default:
      return std::nullopt;
  }
}

// Of the values and as many zeros, none of them negative.
std::optional<double> median_with_zeros(std::vector<float> values, size_t zeros) {
  const size_t middle = (values.size() + zeros) / 2;
  if (values.empty() || middle < zeros) return zeros == 0 ? std::nullopt : std::optional(0.0);
  const auto found = values.begin() + static_cast<ptrdiff_t>(middle - zeros);
  std::nth_element(values.begin(), found, values.end());
  return *found;
}

std::string in_filter_quotes(std::string_view name) {
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

FrameColumnsPtr FrameColumns::of(DocumentPtr document, Progress& progress) {
  progress.begin_phase(0.8);
  std::optional<std::vector<diff::PassSeries>> passes = diff::pass_times(document->store, progress);
  return passes ? std::make_shared<FrameColumns>(std::move(document), std::move(*passes)) : nullptr;
}

FrameColumns::FrameColumns(DocumentPtr document, std::vector<diff::PassSeries> passes)
    : document_(std::move(document)),
      frames_(document_->store.main_frames()->frames),
      passes_(std::move(passes)),
      hitches_before_(frames_.size() + 1) {
  for (const Hitch& hitch : document_->hitches) hitches_before_[hitch.index + 1] = 1;
  std::partial_sum(hitches_before_.begin(), hitches_before_.end(), hitches_before_.begin());
  add_metrics();
  add_compiles();
  add_passes();
  add_counters();
}

void FrameColumns::add_metric(Metric metric, std::function<std::optional<double>(size_t frame)> value) {
  std::vector<float> measured;
  for (size_t frame = 0; frame < frames_.size(); ++frame) {
    if (const std::optional<double> figure = value(frame)) measured.push_back(static_cast<float>(*figure));
  }
  if (measured.empty()) return;
  const MetricSpec& spec = spec_of(metric);
  metric_columns_.push_back(columns_.size());
  columns_.push_back({std::string(spec.label), std::string(spec.unit), spec.decimals, std::string(spec.name),
                      metric, nullptr, std::move(value), median_with_zeros(std::move(measured), 0)});
}

void FrameColumns::add_metrics() {
  for (const MetricSpec& spec : metric_specs())
    add_metric(spec.metric, [this, metric = spec.metric](size_t frame) {
      return metric_of_frame(frames_[frame], metric);
    });
}

void FrameColumns::add_compiles() {
  const Store& store = document_->store;
  if (!std::binary_search(store.categories().begin(), store.categories().end(), category::kCompile)) return;
  std::vector<float> counts(frames_.size());
  std::vector<float> times(frames_.size());
  for (const Track& track : store.tracks()) {
    if (track.info.kind != TrackKind::kThread || track.info.process != store.main_frames()->info.process)
      continue;
    for (const Row& row : track.rows) {
      for (size_t i = 0; i < row.size(); ++i) {
        if (store.name(row.name(i)).category != category::kCompile) continue;
        const Interval time = row.time(i);
        const auto found = std::partition_point(frames_.begin(), frames_.end(),
                                                [&](const Frame& frame) { return frame.cpu.end < time.end; });
        if (found == frames_.end() || found->cpu.start > time.end) continue;
        ++counts[found - frames_.begin()];
        times[found - frames_.begin()] += static_cast<float>(to_milliseconds(time.duration()));
      }
    }
  }
  add_metric(Metric::kPipelines, [counts = std::move(counts)](size_t frame) { return counts[frame]; });
  add_metric(Metric::kCompileTime, [times = std::move(times)](size_t frame) { return times[frame]; });
}

void FrameColumns::add_passes() {
  std::vector<std::pair<double, FrameColumn>> by_total;
  for (const diff::PassSeries& pass : passes_) {
    std::vector<float> timed;
    for (const diff::PassSample& sample : pass.samples) {
      if (!std::isnan(sample.ms)) timed.push_back(sample.ms);
    }
    const double total = std::accumulate(timed.begin(), timed.end(), 0.0);
    const auto value = [this, &pass](size_t frame) -> std::optional<double> {
      const std::optional<float> ms = pass.ms_in(frame);
      // Of a frame whose GPU work was lost or cut off, nobody knows whether the pass ran.
      if (!ms) return frames_[frame].gpu_busy && !frames_[frame].cut ? std::optional(0.0) : std::nullopt;
      return std::isnan(*ms) ? std::nullopt : std::optional<double>(*ms);
    };
    const size_t absences = frames_.size() - std::min(frames_.size(), pass.samples.size());
    by_total.emplace_back(
        total, FrameColumn{pass.title, "ms", 3, in_filter_quotes(pass.title), std::nullopt, &pass, value,
                           timed.empty() ? std::nullopt : median_with_zeros(timed, absences)});
  }
  std::stable_sort(by_total.begin(), by_total.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  for (auto& entry : by_total) columns_.push_back(std::move(entry.second));
}

void FrameColumns::add_counters() {
  const Store& store = document_->store;
  for (const Track& track : store.tracks()) {
    const TrackInfo& info = track.info;
    const bool is_of_program = info.process == store.main_frames()->info.process;
    // Each thread's and each core's would bury the rest, and those of a series repeat its frames' figures.
    const bool is_detail = info.thread != 0 || info.group_rank == rank::kCpuCores || info.series != 0;
    if (info.kind != TrackKind::kCounter || !is_of_program || is_detail || track.counter.empty()) continue;
    const auto value = [this, &counter = track.counter](size_t frame) -> std::optional<double> {
      const Interval time = frames_[frame].cpu;
      const std::optional<size_t> sample = counter.sample_at(time.start + time.duration() / 2);
      return sample ? std::optional(counter.value(*sample)) : std::nullopt;
    };
    const auto names_it = [&](const MetricSpec& spec) {
      return spec.label == info.name && spec.unit == info.unit &&
             std::none_of(metric_columns_.begin(), metric_columns_.end(),
                          [&](size_t column) { return columns_[column].metric == spec.metric; });
    };
    if (const auto spec = std::find_if(metric_specs().begin(), metric_specs().end(), names_it);
        spec != metric_specs().end()) {
      add_metric(spec->metric, value);
    } else {
      // Each queue has counters of the same names.
      const std::string title =
          info.group_rank < rank::kGpuState ? concat(info.name, ", ", info.group) : info.name;
      columns_.push_back({title, info.unit, 2, in_filter_quotes(title), std::nullopt, nullptr, value});
    }
  }
}

Result<size_t> FrameColumns::find_column(std::string_view name) const {
  const std::string wanted = to_lower(name);
  std::vector<size_t> partial;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].title == name) return i;
    if (to_lower(columns_[i].title).find(wanted) != std::string::npos) partial.push_back(i);
  }
  if (partial.size() == 1) return partial.front();
  if (partial.empty()) return Error{concat("no pass or counter has \"", name, "\" in its name")};
  return Error{concat(partial.size(), " names hold \"", name, "\", such as ",
                      columns_[partial[0]].filter_name, " and ", columns_[partial[1]].filter_name,
                      "; write more of one")};
}

Result<Condition> FrameColumns::parse_filter(std::string_view text) const {
  return Condition::parse(text, [this](std::string_view name) { return find_column(name); });
}

bool FrameColumns::matches(const Condition& filter, size_t frame) const {
  MetricValues values;
  for (const size_t column : metric_columns_)
    values[*columns_[column].metric] = columns_[column].value(frame);
  return filter.holds(values, is_hitch(frame), [&](size_t column) { return columns_[column].value(frame); });
}

std::string value_text(const FrameColumn& column, std::optional<double> value) {
  if (!value) return std::string(kNotMeasured);
  return concat(fixed_decimal(*value, column.decimals), column.unit.empty() ? "" : " ", column.unit);
}

std::string frame_note(const FrameColumns& columns, size_t frame) {
  const Frame& described = columns.frames()[frame];
  if (described.is_startup()) return "start-up";
  if (described.cut) return "cut";
  if (described.disturbed) return "disturbed";
  return columns.is_hitch(frame) ? "hitch" : "";
}

}  // namespace sightline::analyzer::stream
