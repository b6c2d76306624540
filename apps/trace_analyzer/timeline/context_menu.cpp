#include "trace_analyzer/timeline/context_menu.h"

#include <QMenu>

#include "trace_analyzer/timeline/commands.h"

namespace sightline::analyzer {

void fill_context_menu(QMenu& menu, Timeline& timeline, BookmarkEditor& bookmarks, const Handle& handle,
                       int64_t time) {
  const Scene& scene = timeline.scene();
  const auto add = [&](const QString& text, void (*command)(Timeline&)) {
    menu.addAction(text, &timeline, [&timeline, command] { command(timeline); });
  };
  if (handle.kind == Handle::Kind::kBookmark) {
    menu.addAction("&Rename Bookmark", &bookmarks,
                   [&bookmarks, handle] { bookmarks.rename(handle.bookmark); });
    menu.addAction("Re&move Bookmark", &bookmarks,
                   [&bookmarks, handle] { bookmarks.remove(handle.bookmark); });
    return;
  }
  if (handle.kind == Handle::Kind::kPlot) {
    add("&Fit Slice\tF", commands::fit);
    add("&Measure Slice\tM", commands::measure_selection);
    add("&Typical Slice of This Name\tShift+T", commands::go_to_typical_slice);
    menu.addSeparator();
  }
  if (const Line* line = handle.node ? scene.layout.line_of(*handle.node) : nullptr) {
    timeline.make_current(line->node);
    add(line->pinned ? "Un&pin\tP" : "&Pin to the Top\tP", commands::pin_track);
    add("&Hide\tX", commands::hide_track);
    if (line->foldable) add(line->collapsed ? "&Expand\tC" : "&Collapse\tC", commands::fold_track);
    add("Move &Up\tCtrl+Up", [](Timeline& moved) { commands::move_track(moved, false); });
    add("Move &Down\tCtrl+Down", [](Timeline& moved) { commands::move_track(moved, true); });
    menu.addSeparator();
  }
  menu.addAction("Add &Bookmark\tB", &bookmarks, [&bookmarks, time] { bookmarks.add(time); });
}

}  // namespace sightline::analyzer
