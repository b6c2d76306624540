// Small text widgets that the panels share. Their text is always plain.
#pragma once

#include <QLabel>

namespace sightline::monitor {

// An ampersand marks the key that gives `buddy` the focus.
QLabel* make_heading(const QString& text, QWidget* buddy = nullptr);
// Shown in the middle of a view that has nothing in it.
void paint_empty_hint(QWidget* view, const QString& text);

// One line that never widens its window: it is shortened to fit, and its tooltip has the whole.
class StatusLine : public QLabel {
 public:
  enum class Tone : uint8_t { kNormal, kMuted, kError };

  StatusLine();
  void show_text(const QString& text, Tone tone);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Tone tone_ = Tone::kNormal;
};

}  // namespace sightline::monitor
