// Pieces of the monitor's forms.
#pragma once

#include <QLabel>
#include <functional>

class QPushButton;
class QScrollArea;

namespace sightline::monitor {

// Explains a control. It wraps, and is quiet unless it reports a mistake.
class Note : public QLabel {
 public:
  explicit Note(const QString& text = {});
  void show_text(const QString& text, bool is_mistake);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  bool is_mistake_ = false;
};

// Names a control for screen readers and tests after its title, less the ampersand.
void name_after(QWidget* control, const QString& title);
// A label whose underlined letter leads to `control`, which it also names.
QLabel* make_title(const QString& title, QWidget* control);
QPushButton* make_button(const QString& title, std::function<void()> clicked);
// On a small screen the content scrolls, so that it never forces the window's size.
QScrollArea* make_scrolling(QWidget* content);

enum class PathKind : uint8_t { kFile, kDirectory, kNewFile };
// Returns at once. `chosen` gets an absolute path, unless the user cancels.
void ask_for_path(QWidget* parent, const QString& title, PathKind kind, const QString& start,
                  std::function<void(const QString&)> chosen);

}  // namespace sightline::monitor
