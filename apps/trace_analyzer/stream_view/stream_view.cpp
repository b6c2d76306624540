#include "trace_analyzer/stream_view/stream_view.h"

#include <QStackedWidget>
#include <algorithm>

#include "trace_analyzer/panels/message_page.h"
#include "trace_analyzer/stream_view/stream_page.h"

namespace sightline::analyzer {
namespace {

// Works out the frames' figures when it is first shown, and then gives way to the page.
class StreamView : public QStackedWidget {
 public:
  explicit StreamView(ViewContext context) : context_(std::move(context)) {
    setObjectName("Stream view");
    waiting_->set_message("Reading the frames", "Each pass's time in each frame is being worked out.");
    addWidget(waiting_);
    setFocusPolicy(Qt::StrongFocus);
    connect(&job_, &ui::Job::progressed, waiting_, &MessagePage::set_progress);
    connect(waiting_, &MessagePage::button_clicked, this, [this] {
      job_.cancel();
      context_.show(View::kTimeline);
    });
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override {
    if (currentWidget() != waiting_ || job_.is_running()) return;
    job_.start([document = context_.document](
                   Progress& progress) { return stream::FrameColumns::of(document, progress); },
               [this](stream::FrameColumnsPtr columns) {
                 if (columns) show_page(new stream::StreamPage(context_, std::move(columns)));
               });
  }

 private:
  void show_page(stream::StreamPage* page) {
    const bool had_focus = hasFocus();
    setCurrentIndex(addWidget(page));
    setFocusProxy(page);
    if (had_focus) page->setFocus();
  }

  ViewContext context_;
  MessagePage* waiting_ = new MessagePage("Cancel");
  ui::Job job_;
};

}  // namespace

QWidget* make_stream_view(const ViewContext& context) {
  const Track* frames = context.document->store.main_frames();
  if (frames == nullptr) return nullptr;
  // A frame capture may hold parts of its frame's neighbours.
  const auto whole = std::count_if(frames->frames.begin(), frames->frames.end(),
                                   [](const Frame& frame) { return !frame.cut; });
  return whole < 2 ? nullptr : new StreamView(context);
}

}  // namespace sightline::analyzer
