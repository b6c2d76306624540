#include "trace_analyzer/timeline/bookmark_editor.h"

#include <QKeyEvent>
#include <algorithm>

#include "base/text.h"
#include "trace_analyzer/timeline/handles.h"

namespace sightline::analyzer {

BookmarkEditor::BookmarkEditor(Timeline& timeline, QWidget& view) : QLineEdit(&view), timeline_(timeline) {
  setAccessibleName("Bookmark name");
  setMaxLength(200);
  hide();
}

void BookmarkEditor::add(int64_t time) {
  finish(true);
  std::vector<Bookmark> bookmarks = timeline_.scene().bookmarks;
  std::string name;
  const auto has_name = [&](const Bookmark& bookmark) { return bookmark.name == name; };
  for (size_t number = bookmarks.size() + 1;
       name.empty() || std::any_of(bookmarks.begin(), bookmarks.end(), has_name); ++number) {
    name = concat("Bookmark ", number);
  }
  bookmarks.push_back({time, name});
  timeline_.set_bookmarks(std::move(bookmarks));
  const std::vector<Bookmark>& sorted = timeline_.scene().bookmarks;
  rename(std::find_if(sorted.begin(), sorted.end(), has_name) - sorted.begin());
}

void BookmarkEditor::rename(size_t index) {
  const Scene& scene = timeline_.scene();
  if (index >= scene.bookmarks.size()) return;
  edited_ = scene.bookmarks[index];
  const QRect flag = bookmark_rect(scene, fontMetrics(), index);
  const QSize room(10 * scene.row_height, sizeHint().height());
  move(std::max(scene.name_width, std::min(flag.left(), scene.size.width() - room.width())),
       flag.center().y() - room.height() / 2);
  resize(room);
  setText(QString::fromStdString(edited_->name));
  selectAll();
  show();
  setFocus();
}

void BookmarkEditor::remove(size_t index) {
  std::vector<Bookmark> bookmarks = timeline_.scene().bookmarks;
  if (index >= bookmarks.size()) return;
  bookmarks.erase(bookmarks.begin() + static_cast<ptrdiff_t>(index));
  timeline_.set_bookmarks(std::move(bookmarks));
}

bool BookmarkEditor::event(QEvent* event) {
  if (event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter) {
      if (event->type() == QEvent::KeyPress) finish(key != Qt::Key_Escape);
      event->accept();
      return true;
    }
  }
  if (event->type() == QEvent::FocusOut &&
      static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
    finish(true);
  }
  return QLineEdit::event(event);
}

void BookmarkEditor::finish(bool keep_text) {
  const std::optional<Bookmark> edited = std::exchange(edited_, std::nullopt);
  if (!edited) return;
  if (hasFocus()) parentWidget()->setFocus();
  hide();
  std::vector<Bookmark> bookmarks = timeline_.scene().bookmarks;
  const auto found = std::find(bookmarks.begin(), bookmarks.end(), *edited);
  if (!keep_text || found == bookmarks.end()) return;
  found->name = text().trimmed().toStdString();
  if (found->name.empty()) bookmarks.erase(found);
  timeline_.set_bookmarks(std::move(bookmarks));
}

}  // namespace sightline::analyzer
