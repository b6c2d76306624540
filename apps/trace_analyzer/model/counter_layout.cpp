#include "trace_analyzer/model/counter_layout.h"

#include <array>
#include <cmath>

#include "base/text.h"

namespace sightline::analyzer {
namespace {

struct UnitLadder {
  double step;
  std::array<std::string_view, 4> units;
};

constexpr UnitLadder kUnitLadders[] = {
    {1000, {"Hz", "kHz", "MHz", "GHz"}},        {1000, {"ns", "µs", "ms", "s"}},
    {1024, {"B", "KiB", "MiB", "GiB"}},         {1024, {"bytes", "KiB", "MiB", "GiB"}},
    {1024, {"B/s", "KiB/s", "MiB/s", "GiB/s"}}, {1024, {"bytes/s", "KiB/s", "MiB/s", "GiB/s"}}};

std::string counter_number_text(double value) {
  const double size = std::abs(value);
  if (size >= 1e15 || (size != 0 && size < 1e-6)) return shortest_decimal(value);
  if (size >= 1000 || value == std::floor(value)) return fixed_decimal(value, 0);
  return fixed_decimal(value, std::max(1, 2 - static_cast<int>(std::floor(std::log10(size)))));
}

// The first sample after `from` whose span starts at or after `time`. It gallops, as the answer is near.
size_t next_span_at(const Counter& counter, size_t from, int64_t time) {
  size_t step = 1;
  for (; from + step < counter.size() && counter.span(from + step).start < time; step *= 2) from += step;
  for (step /= 2; step > 0; step /= 2) {
    if (from + step < counter.size() && counter.span(from + step).start < time) from += step;
  }
  return from + 1;
}

}  // namespace

std::vector<ValueRange> lay_out_counter(const Counter& counter, const TimeWindow& window) {
  std::vector<ValueRange> columns(window.width());
  const int64_t start = window.time_at(0);
  size_t first = counter.first_at_or_after(start);
  if (first > 0 && counter.span(first - 1).end > start) --first;
  for (int x = 0; x < window.width() && first < counter.size(); ++x) {
    const int64_t end = window.time_at(x + 1);
    if (counter.span(first).start >= end) continue;
    const size_t last = next_span_at(counter, first, end);
    columns[x] = last == first + 1 ? ValueRange{counter.value(first), counter.value(first)}
                                   : counter.range(first, last);
    first = counter.span(last - 1).end > end ? last - 1 : last;
  }
  return columns;
}

ValueRange scale_of(const Counter& counter) {
  ValueRange scale{0, 0};
  if (!counter.empty()) scale.merge(counter.range(0, counter.size()));
  return scale;
}

std::string quantity_text(double value, std::string_view unit) {
  for (const UnitLadder& ladder : kUnitLadders) {
    for (size_t i = 0; i + 1 < ladder.units.size(); ++i) {
      if (unit != ladder.units[i] || std::abs(value) < ladder.step) continue;
      value /= ladder.step;
      unit = ladder.units[i + 1];
    }
  }
  if (unit.empty()) return counter_number_text(value);
  // Counts without a unit stay exact, but nobody reads ten digits of pixels a second.
  for (const auto& [multiple, word] : {std::pair(1e9, " billion "), std::pair(1e6, " million ")}) {
    if (std::abs(value) >= multiple)
      return concat(counter_number_text(value / multiple), word, to_printable(unit));
  }
  return concat(counter_number_text(value), " ", to_printable(unit));
}

std::string range_text(const ValueRange& values, std::string_view unit) {
  std::string most = quantity_text(values.max, unit);
  if (values.min == values.max) return most;
  return concat(values.min == 0 ? "0" : quantity_text(values.min, unit), " to ", most);
}

}  // namespace sightline::analyzer
