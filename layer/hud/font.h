// DejaVu Sans Mono in a few sizes, rasterized at build time by bake_font.cpp. docs/hud.md has its licence.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sightline::layer::hud {

// One byte for each glyph, and so for each column: Latin-1, with an ellipsis in the place of DEL.
using Glyphs = std::string;
constexpr uint32_t kFirstGlyph = ' ';
constexpr uint32_t kGlyphCount = 256 - kFirstGlyph;
constexpr char kEllipsis = 0x7F;
constexpr uint32_t kCoverageLevels = 16;

struct Font {
  // It is for windows whose shorter side is at least this.
  int least_window;
  int capital_height;
  // Of each glyph's cell.
  int width;
  int height;

  constexpr size_t words() const { return size_t{kGlyphCount} / 8 * width * height; }
};

// At these heights the small letters also end close to a whole pixel, which keeps both sharp.
inline constexpr std::array<Font, 6> kFonts{{{0, 8, 7, 13},
                                             {700, 9, 8, 15},
                                             {1000, 11, 9, 17},
                                             {1400, 15, 12, 23},
                                             {2000, 20, 16, 31},
                                             {3000, 28, 23, 43}}};

const Font& font_for(uint32_t width, uint32_t height);
// Cell after cell and row after row, four bits a pixel, from the low end of each word.
std::span<const uint32_t> coverage_of(const Font& font);
// What the font lacks becomes a question mark.
Glyphs to_glyphs(std::string_view text);

}  // namespace sightline::layer::hud
