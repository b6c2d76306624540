#include "trace_analyzer/panels/bookmarks_panel.h"

#include <QAction>
#include <algorithm>

namespace sightline::analyzer {

BookmarksPanel::BookmarksPanel(int64_t origin, QWidget* parent)
    : FigureTable("Bookmarks", parent), origin_(origin) {
  set_placeholder("Press B on the timeline to add a bookmark. Bookmarks are remembered for this file.");
  QAction* rename = addAction("&Rename Bookmark", Qt::Key_F2, this, [this] {
    if (currentIndex().isValid()) edit(currentIndex().siblingAtColumn(0));
  });
  QAction* remove =
      addAction("Re&move Bookmark", QKeySequence::Delete, this, &BookmarksPanel::remove_selected);
  for (QAction* action : {rename, remove}) action->setShortcutContext(Qt::WidgetShortcut);
  connect(this, &FigureTable::row_chosen, this,
          [this](size_t row) { emit time_chosen(bookmarks_[row].time); });
  fill();
}

void BookmarksPanel::set_bookmarks(const std::vector<Bookmark>& bookmarks) {
  if (bookmarks == bookmarks_) return;
  bookmarks_ = bookmarks;
  fill();
}

void BookmarksPanel::fill() {
  const auto rename = [this](size_t row, const std::string& name) {
    std::vector<Bookmark> renamed = bookmarks_;
    renamed[row].name = name;
    announce(std::move(renamed));
  };
  set_table({bookmarks_.size(),
             {{"Name", Column::Kind::kText, [this](size_t row) -> Cell { return bookmarks_[row].name; },
               "Double-click or F2 renames a bookmark, and Delete removes it.", rename},
              {"Time", Column::Kind::kMoment,
               [this](size_t row) -> Cell { return bookmarks_[row].time - origin_; }},
              {"Since previous", Column::Kind::kDuration, [this](size_t row) {
                 return row == 0 ? Cell() : bookmarks_[row].time - bookmarks_[row - 1].time;
               }}}});
}

void BookmarksPanel::remove_selected() {
  const std::vector<size_t> selected = selected_rows();
  std::vector<Bookmark> kept;
  for (size_t row = 0; row < bookmarks_.size(); ++row) {
    if (std::find(selected.begin(), selected.end(), row) == selected.end()) kept.push_back(bookmarks_[row]);
  }
  announce(std::move(kept));
}

void BookmarksPanel::announce(std::vector<Bookmark> bookmarks) {
  QMetaObject::invokeMethod(
      this, [this, changed = std::move(bookmarks)] { emit edited(changed); }, Qt::QueuedConnection);
}

}  // namespace sightline::analyzer
