#include "hud/screen.h"

#include <xcb/xcb.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "layer/hud/layout.h"

namespace sightline::test {
namespace {

std::map<std::string, char> glyphs_by_shape(const layer::hud::Font& font) {
  const auto coverage = layer::hud::coverage_of(font);
  std::map<std::string, char> glyphs;
  size_t pixel = 0;
  for (char glyph = ' '; glyph <= '~'; ++glyph) {
    std::string shape(font.width * font.height, ' ');
    for (char& mark : shape) {
      if ((coverage[pixel / 8] >> pixel % 8 * 4 & 15) != 0) mark = '#';
      ++pixel;
    }
    glyphs.emplace(shape, glyph);
  }
  return glyphs;
}

}  // namespace

Screen::Screen(const std::string& display, int width, int height, int left) : width_(width), height_(height) {
  xcb_connection_t* connection = xcb_connect(display.c_str(), nullptr);
  if (xcb_connection_has_error(connection) != 0) throw std::runtime_error("The display has gone.");
  const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
  xcb_get_image_reply_t* image = xcb_get_image_reply(
      connection, xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, root, left, 0, width, height, ~0U),
      nullptr);
  if (image == nullptr) throw std::runtime_error("The display is too small.");
  const auto* pixels = reinterpret_cast<const uint32_t*>(xcb_get_image_data(image));
  pixels_.assign(pixels, pixels + width * height);
  std::free(image);
  xcb_disconnect(connection);
}

size_t Screen::count(uint32_t color) const {
  return std::count_if(pixels_.begin(), pixels_.end(),
                       [&](uint32_t pixel) { return (pixel & 0xFFFFFF) == color; });
}

std::string Screen::text() const {
  const layer::hud::Place place({static_cast<uint32_t>(width_), static_cast<uint32_t>(height_)});
  const layer::hud::Font& font = place.font;
  const auto glyphs = glyphs_by_shape(font);
  std::string marks(pixels_.size(), ' ');
  for (size_t i = 0; i < marks.size(); ++i) marks[i] = (pixels_[i] & 0xFFFFFF) == kPanelColor ? ' ' : '#';
  std::string text;
  for (int y = place.margin;
       y + font.height <= static_cast<int>(place.most.height) && at(place.margin, y) == kPanelColor; ++y) {
    std::string line;
    for (int x = place.margin + font.width / 2 + 2; x + font.width <= static_cast<int>(place.most.width);
         x += font.width) {
      std::string shape;
      for (int row = 0; row < font.height; ++row) shape.append(marks, (y + row) * width_ + x, font.width);
      const char glyph = glyphs.contains(shape) ? glyphs.at(shape) : ' ';
      if (glyph != ' ' || (!line.empty() && line.back() != ' ')) line += glyph;
    }
    if (line.ends_with(' ')) line.pop_back();
    // Between two lines, slivers of letters can pass for dashes.
    if (std::count_if(line.begin(), line.end(), [](char glyph) { return std::isalnum(glyph) != 0; }) > 2)
      text += line + "\n";
  }
  return text;
}

}  // namespace sightline::test
