// An expression over one frame's metrics, such as `frame_ms > 33 && draws > 100`.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "base/metrics.h"
#include "base/result.h"

namespace sightline {

class Condition {
 public:
  // Gives a name in double quotes a number, by which holds() asks for its value. The error says what is wrong
  // with the name, without a full stop.
  using QuotedNames = std::function<Result<size_t>(std::string_view name)>;
  using QuotedValues = std::function<std::optional<double>(size_t number)>;

  // The error names the column, counted from 1.
  static Result<Condition> parse(std::string_view text, const QuotedNames& quoted = {});

  // What depends on a value that was not measured is unknown, and so is its negation. Unknown does not hold.
  bool holds(const MetricValues& values, bool is_hitch, const QuotedValues& quoted = {}) const;
  bool asks_for_hitch() const;

 private:
  class Parser;

  enum class Operation : uint8_t {
    kNumber,
    kMetric,
    kQuoted,
    kHitch,
    kNegate,
    kNot,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kMin,
    kMax,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kEqual,
    kUnequal,
    kAnd,
    kOr,
  };
  struct Step {
    Operation operation;
    double number = 0;
    Metric metric{};
    size_t quoted = 0;
  };

  static double combine(Operation operation, double left, double right);

  // In postfix order.
  std::vector<Step> steps_;
};

}  // namespace sightline
