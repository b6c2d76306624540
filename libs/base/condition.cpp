#include "base/condition.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace sightline {
namespace {

constexpr size_t kLongestCondition = 1000;
constexpr int kDeepestCondition = 64;
constexpr double kUnknownValue = std::numeric_limits<double>::quiet_NaN();

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || letter == '_' || is_digit(letter);
}

}  // namespace

// Precedence climbing. After the first error every step yields kNumber and nothing more is read.
class Condition::Parser {
 public:
  Parser(std::string_view text, const QuotedNames& quoted)
      : as_written_(text), text_(to_lower(text)), quoted_(quoted) {}

  Result<Condition> parse() {
    const Type type = binary(0, 0);
    if (!rest().empty())
      fail(rest().starts_with('=') ? "write == to compare" : "expected an operator such as > or &&");
    if (type != Type::kTruth) fail("expected a comparison, as in frame_ms > 33");
    if (error_) return *error_;
    return std::move(condition_);
  }

 private:
  enum class Type : uint8_t { kNumber, kTruth };
  struct Operator {
    std::string_view sign;
    Operation operation;
    int precedence;
    Type takes;
    Type gives;
  };

  // A sign comes before those that it begins with.
  static constexpr Operator kOperators[] = {
      {"||", Operation::kOr, 1, Type::kTruth, Type::kTruth},
      {"&&", Operation::kAnd, 2, Type::kTruth, Type::kTruth},
      {"<=", Operation::kLessOrEqual, 3, Type::kNumber, Type::kTruth},
      {">=", Operation::kGreaterOrEqual, 3, Type::kNumber, Type::kTruth},
      {"==", Operation::kEqual, 3, Type::kNumber, Type::kTruth},
      {"!=", Operation::kUnequal, 3, Type::kNumber, Type::kTruth},
      {"<", Operation::kLess, 3, Type::kNumber, Type::kTruth},
      {">", Operation::kGreater, 3, Type::kNumber, Type::kTruth},
      {"+", Operation::kAdd, 4, Type::kNumber, Type::kNumber},
      {"-", Operation::kSubtract, 4, Type::kNumber, Type::kNumber},
      {"*", Operation::kMultiply, 5, Type::kNumber, Type::kNumber},
      {"/", Operation::kDivide, 5, Type::kNumber, Type::kNumber},
  };

  std::string_view rest() {
    if (error_) return {};
    place_ = std::min(text_.find_first_not_of(" \t\r\n", place_), text_.size());
    return std::string_view(text_).substr(place_);
  }

  bool take(char sign) {
    if (!rest().starts_with(sign)) return false;
    ++place_;
    return true;
  }

  Type fail_at(size_t place, std::string_view problem) {
    if (!error_) error_ = Error{concat("At column ", place + 1, ": ", problem, ".")};
    return Type::kNumber;
  }
  Type fail(std::string_view problem) { return fail_at(place_, problem); }

  void require(Type found, Type wanted, size_t place, std::string_view sign) {
    if (found != wanted)
      fail_at(place, concat(sign, wanted == Type::kTruth ? " takes comparisons, not numbers"
                                                         : " takes numbers, not comparisons"));
  }

  Type binary(int least_precedence, int depth) {
    Type left = operand(depth);
    for (;;) {
      const std::string_view ahead = rest();
      const auto* found =
          std::find_if(std::begin(kOperators), std::end(kOperators),
                       [&](const Operator& candidate) { return ahead.starts_with(candidate.sign); });
      if (found == std::end(kOperators) || found->precedence < least_precedence) return left;
      const size_t place = place_;
      place_ += found->sign.size();
      require(left, found->takes, place, found->sign);
      require(binary(found->precedence + 1, depth + 1), found->takes, place, found->sign);
      condition_.steps_.push_back({found->operation});
      left = found->gives;
    }
  }

  Type operand(int depth) {
    const std::string_view ahead = rest();
    const size_t place = place_;
    if (depth > kDeepestCondition) return fail("the expression is nested too deeply");
    if (take('(')) {
      const Type type = binary(0, depth + 1);
      return take(')') ? type : fail("expected )");
    }
    if (const bool negates = take('!'); negates || take('-')) {
      const Type type = negates ? Type::kTruth : Type::kNumber;
      require(operand(depth + 1), type, place, ahead.substr(0, 1));
      condition_.steps_.push_back({negates ? Operation::kNot : Operation::kNegate});
      return type;
    }
    if (quoted_ && take('"')) return quoted_name(place);
    if (ahead.starts_with('.') || (!ahead.empty() && is_digit(ahead[0]))) return number(ahead);
    const std::string_view name = ahead.substr(
        0, static_cast<size_t>(std::find_if_not(ahead.begin(), ahead.end(), is_name_letter) - ahead.begin()));
    if (name.empty()) return fail("expected a metric or a number");
    place_ += name.size();
    return named(name, place, depth);
  }

  Type number(std::string_view ahead) {
    double value = 0;
    const auto [end, error] = std::from_chars(ahead.data(), ahead.data() + ahead.size(), value);
    if (error != std::errc()) return fail("expected a number such as 16.7");
    place_ += static_cast<size_t>(end - ahead.data());
    if (place_ < text_.size() && is_name_letter(text_[place_]))
      return fail("write the number without a unit");
    condition_.steps_.push_back({Operation::kNumber, value});
    return Type::kNumber;
  }

  // A quote within the name is written twice.
  Type quoted_name(size_t place) {
    std::string name;
    for (;; ++place_) {
      if (place_ == text_.size()) return fail_at(place, "this quote is never closed");
      if (text_[place_] == '"' && text_[++place_] != '"') break;
      name += as_written_[place_];
    }
    const Result<size_t> found = quoted_(name);
    if (!found) return fail_at(place, found.error().message);
    condition_.steps_.push_back({Operation::kQuoted, 0, {}, *found});
    return Type::kNumber;
  }

  Type named(std::string_view name, size_t place, int depth) {
    if (name == "hitch") {
      condition_.steps_.push_back({Operation::kHitch});
      return Type::kTruth;
    }
    if (name == "min" || name == "max") {
      if (!take('(')) return fail("expected (");
      require(binary(0, depth + 1), Type::kNumber, place, name);
      if (!rest().starts_with(','))
        return fail(concat(name, " takes two or more numbers, with commas between"));
      while (take(',')) {
        require(binary(0, depth + 1), Type::kNumber, place, name);
        condition_.steps_.push_back({name == "min" ? Operation::kMin : Operation::kMax});
      }
      return take(')') ? Type::kNumber : fail("expected )");
    }
    const std::optional<Metric> metric = find_metric(name);
    if (!metric) {
      std::string known;
      for (const MetricSpec& spec : metric_specs()) known += concat(spec.name, ", ");
      return fail_at(place, concat("there is no metric ", name, "; use ", known, "or hitch"));
    }
    condition_.steps_.push_back({Operation::kMetric, 0, *metric});
    return Type::kNumber;
  }

  std::string_view as_written_;
  std::string text_;
  const QuotedNames& quoted_;
  size_t place_ = 0;
  std::optional<Error> error_;
  Condition condition_;
};

Result<Condition> Condition::parse(std::string_view text, const QuotedNames& quoted) {
  if (text.size() > kLongestCondition)
    return Error{concat("An expression may have ", kLongestCondition, " characters at most.")};
  return Parser(text, quoted).parse();
}

double Condition::combine(Operation operation, double left, double right) {
  // One side can settle these two although the other is unknown.
  if (operation == Operation::kAnd && (left == 0 || right == 0)) return 0;
  if (operation == Operation::kOr && (left == 1 || right == 1)) return 1;
  if (std::isnan(left) || std::isnan(right)) return kUnknownValue;
  switch (operation) {
    case Operation::kAdd:
      return left + right;
    case Operation::kSubtract:
      return left - right;
    case Operation::kMultiply:
      return left * right;
    case Operation::kDivide:
      return right == 0 ? kUnknownValue : left / right;
    case Operation::kMin:
      return std::min(left, right);
    case Operation::kMax:
      return std::max(left, right);
    case Operation::kLess:
      return left < right ? 1 : 0;
    case Operation::kLessOrEqual:
      return left <= right ? 1 : 0;
    case Operation::kGreater:
      return left > right ? 1 : 0;
    case Operation::kGreaterOrEqual:
      return left >= right ? 1 : 0;
    case Operation::kEqual:
      return left == right ? 1 : 0;
    case Operation::kUnequal:
      return left != right ? 1 : 0;
    default:
      return left;  // Both are true under &&, or both are false under ||.
  }
}

bool Condition::holds(const MetricValues& values, bool is_hitch, const QuotedValues& quoted) const {
  // Each level of nesting leaves at most one value waiting.
  std::array<double, kDeepestCondition + 2> stack{};
  size_t size = 0;
  for (const Step& step : steps_) {
    switch (step.operation) {
      case Operation::kNumber:
        stack[size++] = step.number;
        break;
      case Operation::kMetric:
        stack[size++] = values[step.metric].value_or(kUnknownValue);
        break;
      case Operation::kQuoted:
        stack[size++] = quoted ? quoted(step.quoted).value_or(kUnknownValue) : kUnknownValue;
        break;
      case Operation::kHitch:
        stack[size++] = is_hitch ? 1 : 0;
        break;
      case Operation::kNegate:
        stack[size - 1] = -stack[size - 1];
        break;
      case Operation::kNot:
        stack[size - 1] = 1 - stack[size - 1];
        break;
      default:
        --size;
        stack[size - 1] = combine(step.operation, stack[size - 1], stack[size]);
    }
  }
  return stack[0] == 1;
}

bool Condition::asks_for_hitch() const {
  return std::any_of(steps_.begin(), steps_.end(),
                     [](const Step& step) { return step.operation == Operation::kHitch; });
}

}  // namespace sightline
