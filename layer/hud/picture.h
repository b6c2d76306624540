// The HUD as a list of rectangles and glyphs, which hud.comp paints.
#pragma once

#include <algorithm>
#include <vector>

#include "layer/hud/palette.h"

namespace sightline::layer::hud {

struct Size {
  uint32_t width = 0;
  uint32_t height = 0;

  bool empty() const { return width == 0; }
  Size joined(Size other) const { return {std::max(width, other.width), std::max(height, other.height)}; }
  bool operator==(const Size&) const = default;
};

struct Box {
  int x;
  int y;
  int width;
  int height;
};

// As the shader reads it.
struct Quad {
  uint16_t x;
  uint16_t y;
  uint16_t width;
  uint16_t height;
  uint16_t ink;
  // Counted from the space, which stands for a filled rectangle.
  uint16_t glyph;
};

// Painted in this order. The quads of one plane are painted at the same time, so they must not overlap.
enum class Plane : uint8_t { kPanel, kWells, kMarks };
constexpr size_t kPlaneCount = 3;
constexpr size_t kMostQuads = 2048;

struct Picture {
  Size size;
  std::array<std::vector<Quad>, kPlaneCount> planes;

  void fill(Plane plane, Box box, Ink ink);
  // Only on the bare panel, whose colour the glyphs' edges are mixed with.
  void write(const Font& font, int x, int y, std::string_view glyphs, Ink ink);
};

// Cut to fit, with an ellipsis.
Glyphs keep_start(const Glyphs& text, size_t columns);
// Breaks at spaces. A word that is longer than a line, as paths are, keeps its end, and so does the whole.
std::vector<Glyphs> wrap(const Glyphs& text, size_t columns, size_t most_lines);

}  // namespace sightline::layer::hud
