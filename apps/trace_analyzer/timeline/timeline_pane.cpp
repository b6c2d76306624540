#include "trace_analyzer/timeline/timeline_pane.h"

#include <QVBoxLayout>
#include <numeric>

#include "trace_analyzer/timeline/shortcuts.h"
#include "trace_analyzer/timeline/timeline_view.h"

namespace sightline::analyzer {

TimelinePane::TimelinePane(DocumentPtr document, const ViewState& state, QWidget* parent)
    : QWidget(parent), view_(new TimelineView(std::move(document))) {
  (new QVBoxLayout(this))->addWidget(view_);
  setFocusProxy(view_);
  if (state.time) view_->show_time(*state.time);
  connect(view_, &TimelineView::selection_changed, this, &TimelinePane::selection_changed);
  connect(view_, &TimelineView::window_changed, this, &TimelinePane::state_changed);
}

std::optional<SliceRef> TimelinePane::selected_slice() const {
  return view_->scene().selected;
}
std::optional<Interval> TimelinePane::selected_range() const {
  return view_->scene().measured;
}
Interval TimelinePane::visible_time() const {
  return view_->scene().window.visible();
}
ViewState TimelinePane::state() const {
  ViewState state;
  state.time = visible_time();
  return state;
}
std::vector<TrackId> TimelinePane::shown_tracks() const {
  std::vector<TrackId> tracks(view_->scene().document->store.tracks().size());
  std::iota(tracks.begin(), tracks.end(), 0);
  return tracks;
}
NameMask TimelinePane::shown_names() const {
  return nullptr;
}
QImage TimelinePane::to_image() {
  return grab().toImage();
}
void TimelinePane::select_slice(std::optional<SliceRef> slice) {
  view_->select(slice);
}
void TimelinePane::select_range(std::optional<Interval> /*range*/) {}
void TimelinePane::reveal_slice(SliceRef slice) {
  view_->go_to(slice);
}
void TimelinePane::reveal_time(Interval time) {
  view_->show_time(time);
}
void TimelinePane::reveal_frame(size_t index) {
  view_->go_to_frame(index);
}
void TimelinePane::set_search_marks(NameMask /*matches*/) {}

std::vector<ShortcutHelp> timeline_shortcuts() {
  return {{"Moving", "W, S", "Zoom in, out"}};
}

}  // namespace sightline::analyzer
