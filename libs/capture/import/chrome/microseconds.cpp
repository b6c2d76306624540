#include "capture/import/chrome/microseconds.h"

#include <algorithm>

#include "base/text.h"
#include "capture/timeline/clock_map.h"

namespace sightline::chrome {
namespace {

constexpr int64_t kLargestExponent = 10'000;

std::string_view take_digits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take_letter(std::string_view& text, char letter) {
  if (!text.starts_with(letter)) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

std::optional<int64_t> parse_microseconds(std::string_view text) {
  const bool negative = take_letter(text, '-');
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take_letter(text, '.') ? take_digits(text) : std::string_view();
  if (whole.empty() && fraction.empty()) return std::nullopt;
  int64_t exponent = 0;
  if (!text.empty()) {
    if (!take_letter(text, 'e') && !take_letter(text, 'E')) return std::nullopt;
    take_letter(text, '+');
    const auto stated = parse_number<int64_t>(text);
    if (!stated) return std::nullopt;
    exponent = std::clamp(*stated, -kLargestExponent, kLargestExponent);
  }

  const auto digit = [&](size_t place) {
    if (place < whole.size()) return whole[place] - '0';
    return place - whole.size() < fraction.size() ? fraction[place - whole.size()] - '0' : 0;
  };
  const int64_t places = static_cast<int64_t>(whole.size()) + exponent + 3;
  if (places < 0) return 0;
  int64_t nanoseconds = 0;
  for (size_t place = 0; place < static_cast<size_t>(places); ++place) {
    if (nanoseconds >= kLargestTime / 10) return std::nullopt;
    nanoseconds = nanoseconds * 10 + digit(place);
  }
  if (digit(static_cast<size_t>(places)) >= 5) ++nanoseconds;
  return negative ? -nanoseconds : nanoseconds;
}

}  // namespace sightline::chrome
