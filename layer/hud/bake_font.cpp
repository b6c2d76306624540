// A build tool: rasterizes a monospaced TrueType font into the header that font.cpp includes.
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <numeric>
#include <vector>

#include "layer/hud/font.h"

namespace sightline::layer::hud {
namespace {

using Cell = std::vector<uint8_t>;

Cell rasterize(const stbtt_fontinfo& face, const Font& font, int letter, float shift) {
  int advance = 0;
  int capital_top = 0;
  stbtt_GetCodepointHMetrics(&face, 'H', &advance, nullptr);
  stbtt_GetCodepointBox(&face, 'H', nullptr, nullptr, nullptr, &capital_top);
  int width = 0;
  int height = 0;
  int left = 0;
  int top = 0;
  uint8_t* bitmap = stbtt_GetCodepointBitmapSubpixel(
      &face, static_cast<float>(font.width) / static_cast<float>(advance),
      static_cast<float>(font.capital_height) / static_cast<float>(capital_top), shift, 0, letter, &width,
      &height, &left, &top);
  const int baseline = font.height - (font.capital_height + 3) / 3;
  Cell cell(static_cast<size_t>(font.width * font.height));
  for (int y = std::max(0, baseline + top); y < std::min(font.height, baseline + top + height); ++y) {
    for (int x = std::max(0, left); x < std::min(font.width, left + width); ++x) {
      cell[y * font.width + x] = bitmap[(y - baseline - top) * width + x - left];
    }
  }
  stbtt_FreeBitmap(bitmap, nullptr);
  return cell;
}

// In place of hinting: of a few placements, the one whose stems fall best on whole pixels.
Cell sharpest(const stbtt_fontinfo& face, const Font& font, int letter) {
  Cell best;
  int best_contrast = -1;
  for (const float shift : {0.0F, -0.15F, 0.15F, -0.3F, 0.3F, -0.45F, 0.45F}) {
    const Cell cell = rasterize(face, font, letter, shift);
    const int contrast = std::inner_product(cell.begin(), cell.end(), cell.begin(), 0);
    if (contrast <= best_contrast) continue;
    best = cell;
    best_contrast = contrast;
  }
  return best;
}

void write_font(const stbtt_fontinfo& face, const Font& font, std::ostream& out) {
  std::vector<uint32_t> words(font.words());
  size_t pixel = 0;
  for (uint32_t glyph = kFirstGlyph; glyph < kFirstGlyph + kGlyphCount; ++glyph) {
    for (const uint8_t coverage : sharpest(face, font, glyph == kEllipsis ? U'…' : glyph)) {
      // Thin light strokes on a dark ground look fainter than their area.
      const double level = std::pow(coverage / 255.0, 0.8) * (kCoverageLevels - 1);
      words[pixel / 8] |= static_cast<uint32_t>(std::lround(level)) << pixel % 8 * 4;
      ++pixel;
    }
  }
  for (size_t i = 0; i < words.size(); ++i) out << words[i] << (i % 16 == 15 ? "U,\n" : "U,");
}

}  // namespace
}  // namespace sightline::layer::hud

int main(int count, char** arguments) {
  namespace hud = sightline::layer::hud;
  std::ifstream in(count == 3 ? arguments[1] : "", std::ios::binary);
  const std::vector<uint8_t> file(std::istreambuf_iterator<char>(in), {});
  stbtt_fontinfo face{};
  if (file.empty() || stbtt_InitFont(&face, file.data(), 0) == 0) {
    std::fputs("Usage: sightline-bake-font FONT.ttf HEADER\n", stderr);
    return 2;
  }
  std::ofstream out(arguments[2]);
  out << "constexpr uint32_t kHudFontData[] = {\n";
  for (const hud::Font& font : hud::kFonts) hud::write_font(face, font, out);
  out << "};\n" << std::flush;
  return out ? 0 : 2;
}
