// Live metrics as text, for people and for spreadsheets.
#pragma once

#include <span>
#include <string>

#include "base/result.h"
#include "ipc/live/live_metrics.h"

namespace sightline {

// Such as "16.67 ms", or "n/a".
std::string format_metric(Metric metric, std::optional<double> value);
// Of a count. A whole number stays whole, and a rare event does not round to 0.
std::string format_mean(std::optional<double> mean);
// Such as "Window 2" or "Submits", with the device if `among` has several.
std::string series_title(SeriesKey series, std::span<const SeriesKey> among);
// Such as "Heap 0 (device)".
std::string heap_title(const HeapSample& heap);

std::vector<Channel> all_metric_channels();
void add_heap_channels(std::span<const HeapSample> heaps, std::vector<Channel>& channels);

// A row for each frame. Cells hold only numbers, and are empty where nothing was measured.
std::string csv_header(std::span<const Channel> channels);
// Its time is counted from `origin_ns`.
std::string csv_row(SeriesKey series, const FrameSample& frame, std::span<const Channel> channels,
                    int64_t origin_ns);
// Every metric and heap of every frame that is kept, series by series.
Status save_csv(const LiveMetrics& metrics, const std::string& path);

}  // namespace sightline
