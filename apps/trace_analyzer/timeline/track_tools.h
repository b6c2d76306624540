#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QToolButton;

namespace sightline::analyzer {

class CategoryChooser;
class Timeline;

// The row between the strip and the timeline. It shows at a glance whatever keeps slices out of sight.
class TrackTools : public QWidget {
 public:
  // `view` gets the focus back when the filter is left.
  TrackTools(Timeline& timeline, QWidget& view);

  void focus_filter();
  void open_categories();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QToolButton* add_button(const QString& name, const QString& tip);
  void list_hidden_tracks(QMenu& menu);
  void follow_timeline();

  Timeline& timeline_;
  QWidget& view_;
  QLineEdit* filter_;
  CategoryChooser* chooser_;
  QLabel* notice_;
  QToolButton* categories_ = nullptr;
  QToolButton* hidden_ = nullptr;
  QToolButton* back_ = nullptr;
  QToolButton* forward_ = nullptr;
};

}  // namespace sightline::analyzer
