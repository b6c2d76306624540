#pragma once

#include <QWidget>

#include "trace_analyzer/stream_view/frame_choice.h"
#include "trace_analyzer/stream_view/frame_columns.h"

class QLabel;

namespace sightline::analyzer {
class FigureTable;
}

namespace sightline::analyzer::stream {

// The selected frame's passes beside those of a second frame, or of the usual one.
class DifferencePanel : public QWidget {
 public:
  explicit DifferencePanel(FrameColumnsPtr columns);

  void show_choice(const FrameChoice& choice);

 private:
  FrameColumnsPtr columns_;
  QLabel* heading_;
  QLabel* sentence_;
  FigureTable* table_;
};

}  // namespace sightline::analyzer::stream
