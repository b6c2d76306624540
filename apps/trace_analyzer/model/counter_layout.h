// From a counter's samples to a column for each pixel, and from its values to text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "capture/store/counter.h"
#include "trace_analyzer/model/time_window.h"

namespace sightline::analyzer {

// For each pixel, the values that hold in it, so spikes stay visible. `min` is above `max` where none does.
std::vector<ValueRange> lay_out_counter(const Counter& counter, const TimeWindow& window);

// What the track's height stands for: zero and every value, so that it does not change with the view.
ValueRange scale_of(const Counter& counter);

// With the multiple of the unit that suits the value, such as "1.80 GHz".
std::string quantity_text(double value, std::string_view unit);
// One quantity, or "1 ms to 4 ms".
std::string range_text(const ValueRange& values, std::string_view unit);

}  // namespace sightline::analyzer
