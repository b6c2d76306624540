#include "layer/counters/counter_choice.h"

#include <algorithm>

#include "base/text.h"

namespace sightline::layer {
namespace {

constexpr size_t kDefaultCounters = 16;
constexpr size_t kMostCounters = 64;

}  // namespace

CounterChoice choose_counters(std::span<const HardwareCounter> offered, std::string_view wish,
                              bool may_suspend_passes, const PassCounter& passes_for) {
  CounterChoice choice;
  std::vector<uint32_t> indices;
  // Returns why not.
  const auto try_adding = [&](const HardwareCounter& counter) -> std::string {
    const auto is_namesake = [&](const HardwareCounter& other) { return other.name == counter.name; };
    if (std::any_of(choice.chosen.begin(), choice.chosen.end(), is_namesake)) return {};
    if (indices.size() == kMostCounters) return concat(kMostCounters, " counters are the limit");
    if (counter.spans_whole_buffer && may_suspend_passes)
      return "it must span whole command buffers, which a program that uses dynamic rendering may not allow";
    indices.push_back(counter.index);
    if (passes_for(indices) == 1) {
      choice.chosen.push_back(counter);
      return {};
    }
    indices.pop_back();
    return passes_for({&counter.index, 1}) == 1
               ? "it cannot be read in one pass with those before it; ask for it in another run"
               : "it cannot be read in one pass, and Sightline runs the program's work only once";
  };
  for (const std::string_view word : split(wish, ',')) {
    const std::string name = to_lower(trimmed(word));
    if (name == "default") {
      for (const HardwareCounter& counter : offered) {
        if (indices.size() < kDefaultCounters) try_adding(counter);
      }
    } else if (!name.empty()) {
      const auto found = std::find_if(offered.begin(), offered.end(), [&](const HardwareCounter& counter) {
        return to_lower(counter.name) == name;
      });
      const std::string reason = found != offered.end()
                                     ? try_adding(*found)
                                     : "the driver has none of that name; `--counters list` names them";
      if (!reason.empty())
        choice.omissions.push_back(
            concat("The counter \"", to_printable(trimmed(word)), "\" is left out: ", reason, "."));
    }
  }
  return choice;
}

std::string name_with_unit(const HardwareCounter& counter) {
  // By VkPerformanceCounterUnitKHR.
  constexpr std::string_view kUnits[] = {"",  "%", "ns", "bytes", "bytes/s", "K",
                                         "W", "V", "A",  "Hz",    "cycles"};
  const auto unit = static_cast<size_t>(counter.unit);
  return unit != 0 && unit < std::size(kUnits) ? concat(counter.name, " (", kUnits[unit], ")") : counter.name;
}

}  // namespace sightline::layer
