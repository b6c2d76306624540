#include "inspect/images/pixels.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace sightline {
namespace {

constexpr size_t kAlpha = 3;
constexpr int kSmallFloatBias = 15;

uint32_t bits_of(const uint8_t* texel, TexelFormat::Field field) {
  uint64_t word = 0;
  for (int i = (field.shift + field.bits - 1) / 8; i >= field.shift / 8; --i) word = word << 8 | texel[i];
  return static_cast<uint32_t>(word >> field.shift % 8 & ((uint64_t{1} << field.bits) - 1));
}

// Five bits of exponent above the mantissa.
double small_float(uint32_t bits, int mantissa_bits) {
  const auto exponent = static_cast<int>(bits >> mantissa_bits & 31);
  const uint32_t mantissa = bits & ((1U << mantissa_bits) - 1);
  if (exponent == 31) return mantissa == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  const uint32_t leading_one = exponent == 0 ? 0 : 1U << mantissa_bits;
  return std::ldexp(mantissa + leading_one, std::max(exponent, 1) - kSmallFloatBias - mantissa_bits);
}

int64_t with_sign(uint32_t bits, int count) {
  return (bits >> (count - 1)) != 0 ? int64_t{bits} - (int64_t{1} << count) : bits;
}

double channel_value(const TexelFormat& format, const uint8_t* texel, size_t channel) {
  const TexelFormat::Field field = format.fields[channel];
  if (field.bits == 0) return channel == kAlpha ? 1 : 0;
  const uint32_t bits = bits_of(texel, field);
  const auto largest = [](int count) { return static_cast<double>((uint64_t{1} << count) - 1); };
  switch (format.kind) {
    case NumberKind::kUnorm:
    case NumberKind::kSrgb:
      return bits / largest(field.bits);
    case NumberKind::kSnorm:
      return std::max(-1.0, static_cast<double>(with_sign(bits, field.bits)) / largest(field.bits - 1));
    case NumberKind::kUint:
      return bits;
    case NumberKind::kSint:
      return static_cast<double>(with_sign(bits, field.bits));
    case NumberKind::kFloat:
      if (field.bits == 32) return std::bit_cast<float>(bits);
      return (bits >> 15) != 0 ? -small_float(bits, 10) : small_float(bits, 10);
    case NumberKind::kPackedFloat:
      return small_float(bits, field.bits - 5);
    case NumberKind::kSharedExponent:
      return std::ldexp(bits, static_cast<int>(bits_of(texel, {27, 5})) - kSmallFloatBias - field.bits);
  }
  return 0;
}

std::string channel_text(const TexelFormat& format, const uint8_t* texel, size_t channel) {
  const double value = channel_value(format, texel, channel);
  if (format.is_integer()) return concat(static_cast<int64_t>(value));
  char digits[32];
  if (format.is_float())
    return {digits, std::to_chars(digits, digits + sizeof digits, static_cast<float>(value)).ptr};
  const TexelFormat::Field field = format.fields[channel];
  // Enough digits to tell neighbours apart.
  const int precision = field.bits * 3 / 10 + 1;
  const char* end =
      std::to_chars(digits, digits + sizeof digits, value, std::chars_format::general, precision).ptr;
  const uint32_t bits = bits_of(texel, field);
  return concat(std::string_view(digits, end), " (",
                format.kind == NumberKind::kSnorm ? with_sign(bits, field.bits) : bits, ")");
}

uint8_t to_byte(double value, ChannelRange range, bool encode_srgb) {
  double share = range.high != range.low ? (value - range.low) / (range.high - range.low) : value > range.low;
  share = share > 0 ? std::min(share, 1.0) : 0;
  if (encode_srgb) share = share <= 0.0031308 ? share * 12.92 : 1.055 * std::pow(share, 1 / 2.4) - 0.055;
  return static_cast<uint8_t>(std::lround(share * 255));
}

}  // namespace

Pixels::Pixels(const TexelFormat& format, uint32_t width, uint32_t height, std::vector<uint8_t> texels)
    : format_(&format), width_(width), height_(height), texels_(std::move(texels)) {}

PixelValue Pixels::value(uint32_t x, uint32_t y) const {
  PixelValue value;
  for (size_t i = 0; i < value.size(); ++i)
    value[i] = channel_value(*format_, texel(size_t{y} * width_ + x), i);
  return value;
}

std::string Pixels::describe(uint32_t x, uint32_t y) const {
  const uint8_t* place = texel(size_t{y} * width_ + x);
  if (format_->aspect != Aspect::kColour)
    return concat(format_->aspect == Aspect::kDepth ? "Depth " : "Stencil ",
                  channel_text(*format_, place, 0));
  std::string text;
  for (size_t i = 0; i < format_->channels(); ++i)
    text += concat(i == 0 ? "" : "  ", "RGBA"[i], ' ', channel_text(*format_, place, i));
  return text;
}

ChannelRange Pixels::used_range(const std::array<bool, 4>& channels) const {
  ChannelRange range{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  for (size_t channel = 0; channel < format_->channels(); ++channel) {
    if (!channels[channel]) continue;
    for (size_t i = 0; i < size_t{width_} * height_; ++i) {
      const double value = channel_value(*format_, texel(i), channel);
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  if (range.low > range.high) return {};
  if (range.low == range.high) return {std::min(range.low, 0.0), std::max(range.high, 1.0)};
  return range;
}

PixelMapping Pixels::default_mapping() const {
  PixelMapping mapping;
  if (format_->channels() == 1) mapping.channels = {true, false, false, false};
  if (format_->aspect != Aspect::kColour || format_->is_integer()) {
    mapping.range = used_range(mapping.channels);
  } else if (format_->kind == NumberKind::kSnorm) {
    mapping.range.low = -1;
  } else {
    mapping.encode_srgb = format_->is_float();
  }
  return mapping;
}

Rgba8Image Pixels::to_rgba8(const PixelMapping& mapping) const {
  constexpr std::array<uint8_t, 4> kBlack{0, 0, 0, 255};
  constexpr std::array<uint8_t, 4> kMagenta{255, 0, 255, 255};
  constexpr int kNotANumber = -1;
  const bool grey = std::count(mapping.channels.begin(), mapping.channels.end(), true) == 1;
  const auto level_of = [&](const uint8_t* place, size_t channel) -> int {
    const double value = channel_value(*format_, place, channel);
    if (std::isnan(value)) return kNotANumber;
    if (channel == kAlpha && !grey) return to_byte(value, {}, false);
    return to_byte(value, mapping.range, mapping.encode_srgb && channel != kAlpha);
  };
  Rgba8Image picture{width_, height_, std::vector<uint8_t>(size_t{width_} * height_ * 4)};
  // A channel of up to 16 bits has few values, and each is worked out once.
  constexpr int16_t kUnseen = -2;
  std::array<std::vector<int16_t>, 4> levels;
  for (size_t channel = 0; channel < format_->channels(); ++channel) {
    const uint8_t bits = format_->fields[channel].bits;
    if (bits <= 16 && format_->kind != NumberKind::kSharedExponent)
      levels[channel].assign(1U << bits, kUnseen);
  }
  for (size_t i = 0; i < size_t{width_} * height_; ++i) {
    std::array<uint8_t, 4> shown = kBlack;
    for (size_t channel = 0; channel < shown.size(); ++channel) {
      if (!mapping.channels[channel]) continue;
      int16_t unkept = kUnseen;
      int16_t& level =
          levels[channel].empty() ? unkept : levels[channel][bits_of(texel(i), format_->fields[channel])];
      if (level == kUnseen) level = static_cast<int16_t>(level_of(texel(i), channel));
      if (level == kNotANumber) {
        shown = kMagenta;
        break;
      }
      std::fill_n(shown.begin() + (grey ? 0 : channel), grey ? 3 : 1, static_cast<uint8_t>(level));
    }
    std::copy(shown.begin(), shown.end(), picture.bytes.data() + i * 4);
  }
  return picture;
}

}  // namespace sightline
