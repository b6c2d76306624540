// The texels of one image: their true values, and pictures of them for a display.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "inspect/images/texel_format.h"

namespace sightline {

// Red, green, blue and alpha; depth and stencil are the first. Normalized channels run to 1, and sRGB ones
// stay encoded. Channels that the format lacks are 0, and 1 for alpha.
using PixelValue = std::array<double, 4>;

struct ChannelRange {
  double low = 0;
  double high = 1;

  bool operator==(const ChannelRange&) const = default;
};

struct PixelMapping {
  // Red, green, blue, alpha. One alone is shown in grey. Alpha beside others becomes the picture's opacity.
  std::array<bool, 4> channels{true, true, true, false};
  // The values that become black and white.
  ChannelRange range;
  // Applies the sRGB curve after the range, as linear light needs.
  bool encode_srgb = false;
};

// Four bytes a pixel, red first, rows from the top without padding, alpha not premultiplied.
struct Rgba8Image {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> bytes;
};

class Pixels {
 public:
  // `texels` must hold width times height of them.
  Pixels(const TexelFormat& format, uint32_t width, uint32_t height, std::vector<uint8_t> texels);

  const TexelFormat& format() const { return *format_; }
  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }
  const std::vector<uint8_t>& texels() const { return texels_; }

  // The place must be inside the image.
  PixelValue value(uint32_t x, uint32_t y) const;
  // Such as "R 0.502 (128)  G 0 (0)" or "Depth 0.25": normalized channels are followed by their bits' number.
  std::string describe(uint32_t x, uint32_t y) const;
  // The least and greatest finite values of those channels. It reads every pixel, and is never empty.
  ChannelRange used_range(const std::array<bool, 4>& channels) const;
  // Normalized colour as it is, float colour from 0 to 1 with the sRGB curve, and depth, stencil and integers
  // over their used range.
  PixelMapping default_mapping() const;
  // Not-a-number is magenta.
  Rgba8Image to_rgba8(const PixelMapping& mapping) const;

 private:
  const uint8_t* texel(size_t index) const { return texels_.data() + index * format_->bytes; }

  const TexelFormat* format_;
  uint32_t width_;
  uint32_t height_;
  std::vector<uint8_t> texels_;
};

}  // namespace sightline
