#pragma once

#include "trace_analyzer/model/view_state.h"
#include "trace_analyzer/panels/figure_table.h"

namespace sightline::analyzer {

// Lists the timeline's bookmarks, and asks for them to be renamed or removed.
class BookmarksPanel : public FigureTable {
  Q_OBJECT

 public:
  // Times are shown from `origin`.
  explicit BookmarksPanel(int64_t origin, QWidget* parent = nullptr);

  void set_bookmarks(const std::vector<Bookmark>& bookmarks);

 signals:
  void time_chosen(int64_t time);
  // Comes from the event loop, so the receiver may refill this table.
  void edited(const std::vector<sightline::analyzer::Bookmark>& bookmarks);

 private:
  void fill();
  void remove_selected();
  void announce(std::vector<Bookmark> bookmarks);

  int64_t origin_;
  std::vector<Bookmark> bookmarks_;
};

}  // namespace sightline::analyzer
