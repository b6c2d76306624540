#pragma once

#include <QTableView>

#include "trace_analyzer/stream_view/frame_choice.h"
#include "trace_analyzer/stream_view/frame_list.h"

namespace sightline::analyzer::stream {

class FrameTableModel;

// A row for each listed frame. It only asks for another order; whoever owns it sorts, on a worker.
class FrameTable : public QTableView {
  Q_OBJECT

 public:
  explicit FrameTable(FrameColumnsPtr columns);

  void set_list(FrameListPtr list);
  // Sets the order that the header shows.
  void put_order_into(FrameQuery& query) const;
  // Says nothing in return.
  void show_choice(const FrameChoice& choice);

 signals:
  void order_changed();
  // One row chooses a frame, two a pair, and more the range from the earliest to the latest.
  void chosen(const FrameChoice& choice);
  void opened(size_t frame);

 protected:
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  FrameTableModel* model_;
  bool is_following_ = false;
};

}  // namespace sightline::analyzer::stream
