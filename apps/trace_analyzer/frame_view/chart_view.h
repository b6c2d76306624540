#pragma once

#include <QWidget>
#include <functional>
#include <memory>

#include "inspect/commands/outline.h"
#include "trace_analyzer/frame_view/chart_scene.h"
#include "trace_analyzer/frame_view/frame_selection.h"

namespace sightline::analyzer {

// The bar chart, with its mouse and keys.
class ChartView : public QWidget {
 public:
  ChartView();

  std::function<void(FrameSelection)> on_chosen;
  // By a double click or Enter, after on_chosen.
  std::function<void()> on_opened;

  // The zoom stays if the bars are where they were.
  void set_chart(inspect::CommandTreePtr tree, inspect::Grouping grouping, inspect::MeasureIndex height,
                 inspect::MeasureIndex width);
  void set_logarithmic(bool logarithmic);
  // It comes into view.
  void set_selection(FrameSelection selection);
  void set_matches(std::shared_ptr<const inspect::Outline> outline);
  void show_all();
  void zoom_to_selection();

  const ChartScene& scene() const { return scene_; }
  QString tooltip_at(QPoint position) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Drag {
    double x;
    double left;
    bool moved = false;
  };

  void mark_selection();
  void mark_matches();
  void show_places(double left, double span);
  void zoom(double factor, double place);
  // The pass, if the position is on its name.
  inspect::NodeIndex pass_at(QPoint position) const;
  void choose_bar(size_t bar);
  void step(bool forward);

  ChartScene scene_;
  FrameSelection selection_;
  // From the first bar that is selected to the last.
  std::optional<std::pair<size_t, size_t>> selected_bars_;
  // For stepping past a bar that stands for nothing that can be selected.
  std::optional<size_t> chosen_bar_;
  std::shared_ptr<const inspect::Outline> outline_;
  std::optional<Drag> drag_;
};

}  // namespace sightline::analyzer
