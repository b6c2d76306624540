// What an X display shows, and the HUD's text in it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sightline::test {

class Screen {
 public:
  // Of the window whose top left corner is `left` pixels along the display's top.
  Screen(const std::string& display, int width, int height, int left = 0);

  // As 0xRRGGBB.
  uint32_t at(int x, int y) const { return pixels_.at(y * width_ + x) & 0xFFFFFF; }
  size_t count(uint32_t color) const;
  // Reads each cell whose inked pixels are exactly a glyph's. Lines end in a break, and spaces are joined.
  std::string text() const;

 private:
  int width_;
  int height_;
  std::vector<uint32_t> pixels_;
};

constexpr uint32_t kPanelColor = 0x1b1d22;

}  // namespace sightline::test
