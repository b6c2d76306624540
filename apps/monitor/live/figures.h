// Live figures as text. What was not measured reads "n/a".
#pragma once

#include <QString>
#include <cmath>
#include <optional>

#include "base/os/clock.h"
#include "base/text.h"

namespace sightline::monitor {

inline QString format_milliseconds(std::optional<double> milliseconds) {
  if (!milliseconds) return "n/a";
  return QString::fromStdString(format_duration(std::llround(*milliseconds * os::kMillisecond)));
}

// A whole number stays whole, and a rare event does not round to 0.
inline QString format_mean(std::optional<double> mean) {
  if (!mean) return "n/a";
  return *mean >= 100 ? QString::number(*mean, 'f', 0) : QString::number(*mean, 'g', *mean >= 10 ? 3 : 2);
}

}  // namespace sightline::monitor
