#include "layer/hud/picture.h"

#include "base/text.h"

namespace sightline::layer::hud {
namespace {

Quad quad_of(Box box, Ink ink, uint32_t glyph) {
  const auto narrow = [](auto value) { return static_cast<uint16_t>(value); };
  return {narrow(box.x), narrow(box.y), narrow(box.width), narrow(box.height), narrow(ink), narrow(glyph)};
}

// A path is cut before one of its directories, if its last part fits.
Glyphs keep_end(std::string_view text, size_t columns) {
  if (text.size() <= columns) return Glyphs(text);
  text.remove_prefix(text.size() - columns + 1);
  const size_t slash = text.find('/');
  return concat(kEllipsis, slash != std::string_view::npos ? text.substr(slash) : text);
}

}  // namespace

void Picture::fill(Plane plane, Box box, Ink ink) {
  if (box.width <= 0 || box.height <= 0) return;
  // A quad is the work of one workgroup, so a large one is shared out.
  constexpr int kMostPixels = 8192;
  const int rows = std::max(1, kMostPixels / box.width);
  for (int y = 0; y < box.height; y += rows) {
    planes[static_cast<size_t>(plane)].push_back(
        quad_of({box.x, box.y + y, box.width, std::min(rows, box.height - y)}, ink, 0));
  }
}

void Picture::write(const Font& font, int x, int y, std::string_view glyphs, Ink ink) {
  for (const char glyph : glyphs) {
    if (glyph != ' ') {
      planes[static_cast<size_t>(Plane::kMarks)].push_back(
          quad_of({x, y, font.width, font.height}, ink, static_cast<uint8_t>(glyph) - kFirstGlyph));
    }
    x += font.width;
  }
}

Glyphs keep_start(const Glyphs& text, size_t columns) {
  if (text.size() <= columns) return text;
  return columns == 0 ? Glyphs() : text.substr(0, columns - 1) + kEllipsis;
}

std::vector<Glyphs> wrap(const Glyphs& text, size_t columns, size_t most_lines) {
  std::vector<Glyphs> lines;
  for (const std::string_view whole_word : split(text, ' ')) {
    if (whole_word.empty()) continue;
    const Glyphs word = keep_end(whole_word, columns);
    // A last clause that fits on a line of its own is kept together.
    const auto rest = static_cast<size_t>(text.data() + text.size() - whole_word.data());
    const bool is_last_clause =
        !lines.empty() && (lines.back().ends_with(',') || lines.back().ends_with(';')) && rest <= columns;
    if (lines.empty() || (lines.size() < most_lines &&
                          lines.back().size() + 1 + (is_last_clause ? rest : word.size()) > columns)) {
      lines.push_back(word);
    } else {
      lines.back() += concat(" ", word);
    }
  }
  if (!lines.empty()) lines.back() = keep_end(lines.back(), columns);
  return lines;
}

}  // namespace sightline::layer::hud
