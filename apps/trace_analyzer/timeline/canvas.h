// An image that is painted by writing its pixels. QPainter spends far longer preparing a one-pixel rectangle
// or a caption than filling it, and a timeline has tens of thousands. Coordinates are the screen's own
// pixels.
#pragma once

#include <QFont>
#include <QImage>
#include <array>
#include <span>
#include <string_view>

#include "base/string_map.h"

namespace sightline::analyzer {

// `share` is how much of `over` there is, out of 256.
inline QRgb mix(QRgb under, QRgb over, uint32_t share) {
  const uint32_t red_blue = ((under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share) >> 8;
  const uint32_t green = ((under & 0xff00) * (256 - share) + (over & 0xff00) * share) >> 8;
  return 0xff000000 | (red_blue & 0xff00ff) | (green & 0xff00);
}

class Canvas {
 public:
  enum class Shape : uint8_t { kPointRight, kPointDown, kInstant, kHollowDiamond };

  // Call it before each picture. What the pixels hold is undefined until they are painted.
  void begin(QSize logical_size, double scale, const QFont& font);
  const QImage& image() const { return image_; }

  int px(double logical) const { return qRound(logical * scale_); }
  QRect px(const QRect& logical) const;
  // The thickness of a fine line.
  int hairline() const { return std::max(1, static_cast<int>(scale_)); }
  void set_clip(const QRect& clip) { clip_ = clip & image_.rect(); }

  void fill(const QRect& area, QRgb color);
  // Copies one line of pixels to each of [top, bottom), starting at `left`.
  void repeat(std::span<const QRgb> pixels, int left, int top, int bottom);
  void hatch(const QRect& area, QRgb color);
  void stamp(Shape shape, QPoint centre, QRgb color);

  // Text is UTF-8 from anywhere. It starts at the area's left, and fades out if it does not fit.
  void text(const QRect& area, std::string_view text, QRgb color, bool bold = false);
  int text_width(std::string_view text, bool bold = false) { return mask_of(text, bold).width(); }

 private:
  const QImage& mask_of(std::string_view text, bool bold);
  void blend(const QImage& mask, QPoint corner, int width, QRgb color);
  QRgb* line(int y) { return pixels_ + static_cast<ptrdiff_t>(y) * image_.width(); }

  QImage image_;
  QRgb* pixels_ = nullptr;
  QRect clip_;
  double scale_ = 0;
  QFont font_;
  std::array<QImage, 4> shapes_;
  // Plain and bold.
  std::array<StringMap<QImage>, 2> texts_;
  qsizetype text_bytes_ = 0;
};

}  // namespace sightline::analyzer
