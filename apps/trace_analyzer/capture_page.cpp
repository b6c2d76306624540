#include "trace_analyzer/capture_page.h"

#include <QVBoxLayout>

#include "trace_analyzer/panels/details_panel.h"
#include "trace_analyzer/panels/totals_panel.h"
#include "trace_analyzer/timeline/frame_strip.h"
#include "trace_analyzer/timeline/timeline_view.h"

namespace sightline::analyzer {
namespace {

// The first pane takes whatever the window gains or loses.
void arrange(QSplitter& splitter, QWidget* main, QWidget* side, int side_size) {
  splitter.addWidget(main);
  splitter.addWidget(side);
  splitter.setCollapsible(0, false);
  splitter.setStretchFactor(0, 1);
  splitter.setSizes({2 * side_size, side_size});
}

}  // namespace

CapturePage::CapturePage(const DocumentPtr& document, QWidget* parent)
    : QSplitter(parent), timeline_(new TimelineView(document)) {
  auto* totals = new TotalsPanel(*document);
  connect(totals, &TotalsPanel::slice_chosen, timeline_, &TimelineView::go_to);
  connect(totals, &TotalsPanel::frame_chosen, timeline_, &TimelineView::go_to_frame);

  auto* details = new DetailsPanel;
  const auto describe = [this, details, document] {
    const std::optional<SliceRef> selected = timeline_->scene().selected;
    details->show_description(selected ? describe_slice(*document, *selected) : describe_capture(*document));
  };
  describe();
  connect(timeline_, &TimelineView::selection_changed, details, describe);
  // Queued, because following a link rewrites the text in which the click is still being handled.
  connect(details, &DetailsPanel::slice_chosen, timeline_, &TimelineView::go_to, Qt::QueuedConnection);

  const int line_height = fontMetrics().height();
  auto* left = new QSplitter(Qt::Vertical);
  arrange(*left, make_timeline_with_strip(document), totals, 14 * line_height);
  arrange(*this, left, details, 21 * line_height);
  totals->setVisible(totals->count() != 0);
  setFocusProxy(timeline_);
}

QWidget* CapturePage::make_timeline_with_strip(const DocumentPtr& document) {
  if (document->store.main_frames() == nullptr) return timeline_;
  auto* strip = new FrameStrip(document);
  const auto follow = [this, strip] { strip->set_visible_time(timeline_->scene().window.visible()); };
  follow();
  connect(timeline_, &TimelineView::window_changed, strip, follow);
  connect(strip, &FrameStrip::frame_chosen, timeline_, &TimelineView::go_to_frame);

  auto* both = new QWidget;
  auto* layout = new QVBoxLayout(both);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(strip);
  layout->addWidget(timeline_);
  return both;
}

}  // namespace sightline::analyzer
