// The look that both windows share. For the GUI thread only. A change of theme reaches every widget as a
// QEvent::PaletteChange and a repaint, so ask for colours while painting rather than keeping them.
#pragma once

#include <QColor>

class QMenu;

namespace sightline {
enum class Verdict : uint8_t;
}

namespace sightline::ui {

enum class ThemeChoice : uint8_t { kDesktop, kDark, kLight };

// What a colour stands for, wherever it is shown.
enum class Work : uint8_t {
  kFrame,
  kCpu,
  kGpu,
  kSubmit,
  kPresent,
  kWait,
  kResource,
  kBatch,
  kLabel,
  kRenderPass,
  kCompute,
  kTransfer,
  // A stall that is not the frame's own work: compiling a pipeline, or waiting for a core.
  kCompile,
  // With kGpu and kCpu, the verdicts.
  kVsync,
  kIdle,
  kMixed,
  // A hitch, or lost events.
  kProblem,
};

// What QPalette has no role for.
struct ThemeColors {
  QColor muted_text;
  QColor grid;
  QColor warning_background;
  QColor error_background;
  QColor error_text;
};

void install_style();
ThemeChoice theme_choice();
// Applies the choice and remembers it for both windows.
void choose_theme(ThemeChoice choice);
void apply_remembered_theme();
// Appends a "Theme" submenu with the three choices.
void add_theme_menu(QMenu& menu);

bool is_dark_theme();
const ThemeColors& theme_colors();
QColor color_of(Work work);
QColor color_of(Verdict verdict);
// Black or white, whichever reads better.
QColor text_color_on(const QColor& background);

}  // namespace sightline::ui
