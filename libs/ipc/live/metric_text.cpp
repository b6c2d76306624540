#include "ipc/live/metric_text.h"

#include <algorithm>

#include "base/os/replacement_file.h"
#include "base/text.h"

namespace sightline {

std::string format_metric(Metric metric, std::optional<double> value) {
  const MetricSpec& spec = spec_of(metric);
  if (!value || spec.unit.empty()) return format_mean(value);
  // Small is not the same as none.
  const bool is_tiny = *value > 0 && *value < 0.1 && spec.decimals > 0;
  return concat(fixed_decimal(*value, spec.decimals + (is_tiny ? 1 : 0)), " ", spec.unit);
}

std::string format_mean(std::optional<double> mean) {
  if (!mean) return "n/a";
  std::string text = fixed_decimal(*mean, *mean >= 100 ? 0 : *mean >= 1 ? 1 : *mean >= 0.1 ? 2 : 4);
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string series_title(SeriesKey series, std::span<const SeriesKey> among) {
  const bool several_devices =
      std::any_of(among.begin(), among.end(), [&](SeriesKey other) { return other.device != series.device; });
  return concat(series.window == 0 ? "Submits" : concat("Window ", series.window),
                several_devices ? concat(" of device ", series.device) : "");
}

std::string heap_title(const HeapSample& heap) {
  return concat("Heap ", heap.heap, heap.device_local ? " (device)" : " (host)");
}

std::vector<Channel> all_metric_channels() {
  std::vector<Channel> channels;
  for (const MetricSpec& spec : metric_specs()) channels.push_back({spec.metric});
  return channels;
}

void add_heap_channels(std::span<const HeapSample> heaps, std::vector<Channel>& channels) {
  for (const HeapSample& heap : heaps) {
    const Channel channel{Metric::kGpuMemory, heap.heap};
    if (std::count(channels.begin(), channels.end(), channel) == 0) channels.push_back(channel);
  }
}

std::string csv_header(std::span<const Channel> channels) {
  std::string line = "frame,device,window,time_s";
  for (const Channel& channel : channels) {
    line += channel.heap ? concat(",heap", *channel.heap, "_mib") : concat(",", spec_of(channel.metric).name);
  }
  return line + "\n";
}

std::string csv_row(SeriesKey series, const FrameSample& frame, std::span<const Channel> channels,
                    int64_t origin_ns) {
  std::string line = concat(frame.number(), ",", series.device, ",", series.window, ",",
                            fixed_decimal(static_cast<double>(frame.end_ns() - origin_ns) / os::kSecond, 6));
  for (const Channel& channel : channels) {
    line += ',';
    const std::optional<double> value = frame.value(channel);
    if (value) line += fixed_decimal(*value, spec_of(channel.metric).unit.empty() ? 0 : 4);
  }
  return line + "\n";
}

Status save_csv(const LiveMetrics& metrics, const std::string& path) {
  auto file = os::ReplacementFile::create(path);
  if (!file) return file.error();
  std::vector<Channel> channels = all_metric_channels();
  int64_t origin = INT64_MAX;
  for (const SeriesKey series : metrics.series()) {
    add_heap_channels(metrics.frames(series).back().heaps(), channels);
    origin = std::min(origin, metrics.frames(series).front().start_ns());
  }
  std::string text = csv_header(channels);
  for (const SeriesKey series : metrics.series()) {
    for (const FrameSample& frame : metrics.frames(series)) text += csv_row(series, frame, channels, origin);
  }
  const Status written = file->append(text);
  return written ? file->commit() : written;
}

}  // namespace sightline
