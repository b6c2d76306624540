#pragma once

#include <QLineEdit>
#include <optional>

#include "trace_analyzer/timeline/timeline.h"

namespace sightline::analyzer {

// Makes bookmarks, and appears over one's flag while its name is typed. An empty name removes the bookmark.
class BookmarkEditor : public QLineEdit {
 public:
  BookmarkEditor(Timeline& timeline, QWidget& view);

  void add(int64_t time);
  void rename(size_t index);
  void remove(size_t index);

 protected:
  bool event(QEvent* event) override;

 private:
  void finish(bool keep_text);

  Timeline& timeline_;
  std::optional<Bookmark> edited_;
};

}  // namespace sightline::analyzer
