#pragma once

#include <QTimer>
#include <QWidget>

#include "trace_analyzer/stream_view/frame_choice.h"
#include "trace_analyzer/stream_view/frame_list.h"
#include "trace_analyzer/view_context.h"
#include "ui/job.h"

class QLabel;
class QLineEdit;

namespace sightline::ui {
class Banner;
}

namespace sightline::analyzer::stream {

class DifferencePanel;
class FrameActions;
class FrameChart;
class FrameTable;

// The stream view's parts, and the query and the choice that they share.
class StreamPage : public QWidget {
 public:
  StreamPage(ViewContext context, FrameColumnsPtr columns);

 protected:
  void showEvent(QShowEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QLayout* make_tools();
  QLayout* make_status_line();
  void read_filter();
  void list_again(bool goes_to_top);
  // `source` shows it already.
  void set_choice(const FrameChoice& choice, const QWidget* source = nullptr);
  void show_status();

  ViewContext context_;
  FrameColumnsPtr columns_;
  FrameQuery query_;
  FrameChoice choice_;
  ui::Banner* outcome_;
  QLineEdit* filter_;
  QLabel* filter_error_;
  QLabel* status_;
  FrameActions* actions_;
  FrameChart* chart_;
  FrameTable* table_;
  DifferencePanel* difference_;
  QTimer filter_soon_;
  ui::Job listing_;
};

}  // namespace sightline::analyzer::stream
