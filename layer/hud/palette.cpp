#include "layer/hud/palette.h"

#include <cmath>

namespace sightline::layer::hud {
namespace {

using Color = std::array<double, 3>;
using Primaries = std::array<Color, 3>;

// In sRGB, from the windows' dark theme.
constexpr std::array<uint32_t, kInkCount> kInkColors = {0x1b1d22, 0x262930, 0xdfe2e7, 0x98a0ac,
                                                        0x7d8ba3, 0x56b4e9, 0xe6a532, 0x2fb894,
                                                        0xe8e08a, 0xd78fb8, 0xf0603a, 0xff8f70};

// From linear BT.709.
constexpr Primaries kBt709{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr Primaries kBt2020{{{0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}}};
constexpr Primaries kP3{{{0.8225, 0.1775, 0}, {0.0332, 0.9668, 0}, {0.0171, 0.0724, 0.9105}}};
constexpr Primaries kAdobeRgb{{{0.7152, 0.2848, 0}, {0, 1, 0}, {0, 0.0412, 0.9588}}};

// Where HDR has the white of graphics, after ITU-R BT.2408.
constexpr double kWhiteNits = 203;

double from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double to_srgb(double light) {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

double to_bt709(double light) {
  return light < 0.018 ? light * 4.5 : 1.099 * std::pow(light, 0.45) - 0.099;
}

double to_pq(double light) {
  const double power = std::pow(light * kWhiteNits / 10000, 0.1593017578125);
  return std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
}

// White is at 75% of the signal.
double to_hlg(double light) {
  const double scene = light * 0.265;
  return scene <= 1.0 / 12 ? std::sqrt(3 * scene)
                           : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
}

struct Encoding {
  Primaries primaries;
  double (*transfer)(double light);
};

std::optional<Encoding> encoding_of(VkColorSpaceKHR space, bool is_float) {
  const auto linear = [](double light) { return light; };
  switch (space) {
    case VK_COLOR_SPACE_SRGB_NONLINEAR_KHR:
    case VK_COLOR_SPACE_EXTENDED_SRGB_NONLINEAR_EXT:
    case VK_COLOR_SPACE_PASS_THROUGH_EXT:
      return Encoding{kBt709, to_srgb};
    case VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT:
      // In scRGB, 1 is 80 nits.
      if (is_float) return Encoding{kBt709, [](double light) { return light * kWhiteNits / 80; }};
      return Encoding{kBt709, linear};
    case VK_COLOR_SPACE_BT709_LINEAR_EXT:
      return Encoding{kBt709, linear};
    case VK_COLOR_SPACE_BT709_NONLINEAR_EXT:
      return Encoding{kBt709, to_bt709};
    case VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT:
      return Encoding{kP3, to_srgb};
    case VK_COLOR_SPACE_DISPLAY_P3_LINEAR_EXT:
      return Encoding{kP3, linear};
    case VK_COLOR_SPACE_DCI_P3_NONLINEAR_EXT:
      return Encoding{kP3, [](double light) { return std::pow(light, 1 / 2.6); }};
    case VK_COLOR_SPACE_BT2020_LINEAR_EXT:
      return Encoding{kBt2020, linear};
    case VK_COLOR_SPACE_HDR10_ST2084_EXT:
    case VK_COLOR_SPACE_DOLBYVISION_EXT:
      return Encoding{kBt2020, to_pq};
    case VK_COLOR_SPACE_HDR10_HLG_EXT:
      return Encoding{kBt2020, to_hlg};
    case VK_COLOR_SPACE_ADOBERGB_LINEAR_EXT:
      return Encoding{kAdobeRgb, linear};
    case VK_COLOR_SPACE_ADOBERGB_NONLINEAR_EXT:
      return Encoding{kAdobeRgb, [](double light) { return std::pow(light, 256.0 / 563); }};
    default:
      return std::nullopt;
  }
}

struct Packing {
  // Of each colour. Alpha has the rest, at the top.
  uint32_t bits;
  bool blue_is_lowest = false;
  bool is_float = false;

  uint32_t bytes() const { return bits == 16 ? 8 : 4; }
};

// A copy converts nothing, so an sRGB format takes the same bits as its UNORM twin.
std::optional<Packing> packing_of(VkFormat format) {
  switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
      return Packing{8};
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
      return Packing{8, true};
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
      return Packing{10};
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
      return Packing{10, true};
    case VK_FORMAT_R16G16B16A16_UNORM:
      return Packing{16};
    case VK_FORMAT_R16G16B16A16_SFLOAT:
      return Packing{16, false, true};
    default:
      return std::nullopt;
  }
}

// For the palette's values, which are all positive and normal.
uint64_t to_half(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return static_cast<uint64_t>((exponent + 13) * 1024 + std::lround(fraction * 2048));
}

uint64_t pack(const Color& color, const Packing& packing) {
  const uint64_t most = (uint64_t{1} << packing.bits) - 1;
  uint64_t pixel = packing.is_float ? to_half(1) : most;
  for (size_t i = 0; i < 3; ++i) {
    const double value = color[packing.blue_is_lowest ? i : 2 - i];
    pixel = pixel << packing.bits |
            (packing.is_float ? to_half(value)
                              : static_cast<uint64_t>(std::lround(value * static_cast<double>(most))));
  }
  return pixel;
}

Color light_of(uint32_t ink, double coverage) {
  Color light{};
  for (size_t i = 0; i < 3; ++i) {
    const auto channel = [&](uint32_t color) { return (color >> (16 - 8 * i) & 0xFF) / 255.0; };
    light[i] = from_srgb(std::lerp(channel(kInkColors[0]), channel(ink), coverage));
  }
  return light;
}

}  // namespace

std::optional<Palette> make_palette(VkFormat format, VkColorSpaceKHR space) {
  const std::optional<Packing> packing = packing_of(format);
  const std::optional<Encoding> encoding = encoding_of(space, packing && packing->is_float);
  if (!packing || !encoding) return std::nullopt;
  Palette palette{packing->bytes(), {}};
  for (size_t entry = 0; entry < palette.pixels.size(); ++entry) {
    const Color light = light_of(kInkColors[entry / kCoverageLevels],
                                 static_cast<double>(entry % kCoverageLevels) / (kCoverageLevels - 1));
    Color encoded{};
    for (size_t i = 0; i < 3; ++i) {
      const Color& row = encoding->primaries[i];
      encoded[i] = encoding->transfer(row[0] * light[0] + row[1] * light[1] + row[2] * light[2]);
    }
    palette.pixels[entry] = pack(encoded, *packing);
  }
  return palette;
}

}  // namespace sightline::layer::hud
