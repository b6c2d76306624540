#pragma once

#include <QList>

class QAction;
class QWidget;

namespace sightline::analyzer {

class TimelineView;
class TrackTools;

enum class TimelineMenu : uint8_t { kView, kGo, kTracks };

// With separators. Keys that other widgets need too work while the view has the focus, and the others while
// `owner` is visible.
QList<QAction*> make_timeline_actions(TimelineMenu menu, QWidget& owner, TimelineView& view,
                                      TrackTools& tools);

}  // namespace sightline::analyzer
