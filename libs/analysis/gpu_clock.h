// A GPU whose clock moves does the same work in different times.
#pragma once

#include <optional>
#include <string>

namespace sightline {

class Store;

struct ClockWarning {
  // What was seen, in a sentence or two. It may hold the GPU's name.
  std::string text;
  // A shell command that locks the clock, and how to undo it. Sightline never runs it.
  std::string advice;
};

// Where the lowest clock during the frames lies more than 5% below the highest.
std::optional<ClockWarning> find_clock_movement(const Store& store);
// Where the mean clocks differ by more than 5%. Nothing if either capture has no clock.
std::optional<ClockWarning> find_clock_difference(const Store& base, const Store& changed);

}  // namespace sightline
