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

// Up to 16 digits and 3 decimals: nearly every time is written so.
std::optional<int64_t> parse_plain_microseconds(std::string_view text) {
  constexpr int64_t kScales[] = {1000, 100, 10, 1};
  uint64_t digits = 0;
  size_t whole = text.size();
  for (size_t i = 0; i < text.size(); ++i) {
    if (const unsigned digit = static_cast<uint8_t>(text[i]) - unsigned{'0'}; digit < 10) {
      digits = digits * 10 + digit;
    } else if (text[i] == '.' && whole == text.size()) {
      whole = i;
    } else {
      return std::nullopt;
    }
  }
  const size_t decimals = whole == text.size() ? 0 : text.size() - whole - 1;
  if (whole == 0 || whole > 16 || decimals > 3) return std::nullopt;
  const uint64_t nanoseconds = digits * kScales[decimals];
  return nanoseconds < uint64_t{kLargestTime} ? std::optional(static_cast<int64_t>(nanoseconds))
                                              : std::nullopt;
}

}  // namespace

std::optional<int64_t> parse_microseconds(std::string_view text) {
  if (const auto plain = parse_plain_microseconds(text)) return plain;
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
