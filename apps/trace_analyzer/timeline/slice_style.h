#pragma once

#include <vector>

#include "capture/store/store.h"
#include "ui/theme.h"

class QPalette;

namespace sightline::analyzer {

// By the kind of work where that is known, and else by the name.
QColor color_of(const SliceName& name);
QColor search_mark_color();

// The timeline's colours, quick enough to be asked for each pixel.
class SlicePalette {
 public:
  struct Shades {
    QRgb fill;
    QRgb ink;
    // For every other one of a crowd of thin slices.
    QRgb stripe;
    // For what a search did not find.
    QRgb faded;
  };
  struct Colors {
    QRgb base, names, heading, grid, text, muted, accent, mark;
  };

  explicit SlicePalette(const Store& store);

  // Call it before each picture, as the theme may have changed.
  void follow(const QPalette& palette);
  const Shades& of(NameId name) { return shades_[styles_[name] != kUnknown ? styles_[name] : look_up(name)]; }
  const Shades& of(ui::Work work) const { return shades_[static_cast<size_t>(work)]; }

  Colors colors{};

 private:
  static constexpr uint8_t kUnknown = 0xff;

  uint8_t look_up(NameId name);

  const Store* store_;
  std::vector<uint8_t> styles_;
  std::vector<Shades> shades_;
};

}  // namespace sightline::analyzer
