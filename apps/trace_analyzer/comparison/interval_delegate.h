#pragma once

#include <QStyledItemDelegate>

namespace sightline::analyzer {

class ChangeModel;

// Draws a change as a dot on a bar as long as its interval, against the lines of no change and of the limit.
class IntervalDelegate : public QStyledItemDelegate {
 public:
  IntervalDelegate(const ChangeModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const ChangeModel& model_;
};

}  // namespace sightline::analyzer
