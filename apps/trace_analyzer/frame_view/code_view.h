#pragma once

#include <QPlainTextEdit>

#include "inspect/commands/syntax.h"

namespace sightline::analyzer {

// A shader's text with line numbers. Lines are highlighted as they come into view.
class CodeView : public QPlainTextEdit {
 public:
  CodeView();

  void show_code(const QString& code, inspect::ShaderLanguage language);
  // In place of any code.
  void show_message(const QString& message);
  const QString& message() const { return message_; }
  // Marks the text wherever it is, whatever its case.
  void set_marked(const QString& text);
  // Selects the next place that has the marked text, going round at the ends. False if there is none.
  bool find_marked(bool forward, bool may_stay);

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void highlight_lines_in_view();
  void highlight_again();
  void place_gutter();
  void paint_gutter();

  QWidget* gutter_;
  inspect::ShaderLanguage language_ = inspect::ShaderLanguage::kGlsl;
  QString message_;
  QString marked_;
  // A line's state is this if its colours are up to date.
  int generation_ = 0;
};

}  // namespace sightline::analyzer
