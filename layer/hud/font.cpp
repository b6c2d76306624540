#include "layer/hud/font.h"

#include <algorithm>

#include "base/text.h"
#include "hud_font_data.h"

namespace sightline::layer::hud {

const Font& font_for(uint32_t width, uint32_t height) {
  return *std::find_if(kFonts.rbegin(), kFonts.rend(), [&](const Font& font) {
    return static_cast<uint32_t>(font.least_window) <= std::min(width, height);
  });
}

std::span<const uint32_t> coverage_of(const Font& font) {
  size_t first = 0;
  for (const Font* smaller = kFonts.data(); smaller != &font; ++smaller) first += smaller->words();
  return std::span(kHudFontData).subspan(first, font.words());
}

Glyphs to_glyphs(std::string_view text) {
  const std::string valid = to_printable(text);
  Glyphs glyphs;
  for (size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<uint8_t>(valid[i]);
    if (byte < 0x80) {
      glyphs += valid[i];
    } else if (byte == 0xC2 || byte == 0xC3) {
      glyphs += static_cast<char>(byte << 6 | (valid[i + 1] & 0x3F));
    } else if (byte > 0xC3) {
      glyphs += valid.compare(i, 3, "…") == 0 ? kEllipsis : '?';
    }
  }
  return glyphs;
}

}  // namespace sightline::layer::hud
