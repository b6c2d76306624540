#include "monitor/widgets/output_pane.h"

#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QVBoxLayout>

#include "base/os/clock.h"
#include "monitor/widgets/labels.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

// Output gets about one part in this many of the window's time.
constexpr int64_t kRestFactor = 10;

class OutputView : public QPlainTextEdit {
 protected:
  void paintEvent(QPaintEvent* event) override {
    QPlainTextEdit::paintEvent(event);
    if (document()->isEmpty()) paint_empty_hint(viewport(), "What the program prints appears here.");
  }
};

}  // namespace

OutputPane::OutputPane() : view_(new OutputView) {
  view_->setObjectName("output");
  view_->setAccessibleName("Program output");
  view_->setReadOnly(true);
  view_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  view_->setTabChangesFocus(true);
  view_->setMaximumBlockCount(OutputLines::kMostLines);
  view_->document()->setDefaultFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(make_heading("&Output", view_));
  layout->addWidget(view_);
}

void OutputPane::clear() {
  lines_ = {};
  view_->clear();
}

void OutputPane::append(std::string_view bytes) {
  lines_.append(bytes);
  changed_ = changed_ || !bytes.empty();
}

void OutputPane::refresh(int64_t now) {
  if (!changed_ || now < next_refresh_) return;
  changed_ = false;
  const int64_t began = os::monotonic_ns();
  QString text;
  for (const std::string& line : lines_.take_finished()) text += ui::to_display(line) + '\n';
  text += ui::to_display(lines_.unfinished());

  QScrollBar* bar = view_->verticalScrollBar();
  const bool follows = bar->value() == bar->maximum();
  // The last block is the line that was unfinished last time.
  QTextCursor cursor(view_->document());
  cursor.movePosition(QTextCursor::End);
  cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
  const bool was_empty = view_->document()->isEmpty();
  cursor.insertText(text);
  if (was_empty) view_->viewport()->update();
  if (follows) bar->setValue(bar->maximum());
  next_refresh_ = now + (os::monotonic_ns() - began) * kRestFactor;
}

}  // namespace sightline::monitor
