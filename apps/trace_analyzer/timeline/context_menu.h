#pragma once

#include "trace_analyzer/timeline/bookmark_editor.h"
#include "trace_analyzer/timeline/handles.h"

class QMenu;

namespace sightline::analyzer {

// What can be done to the thing that was clicked. Handle::Kind::kPlot stands for the selected slice.
void fill_context_menu(QMenu& menu, Timeline& timeline, BookmarkEditor& bookmarks, const Handle& handle,
                       int64_t time);

}  // namespace sightline::analyzer
