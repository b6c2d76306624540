#pragma once

#include <QWidget>
#include <vector>

#include "base/metrics.h"

class QListWidget;
class QListWidgetItem;

namespace sightline::monitor {

// The searchable list in which metrics are ticked.
class MetricPicker : public QWidget {
  Q_OBJECT

 public:
  // What can be shown besides single metrics. The picker remembers these between runs by itself.
  enum class Extra : uint8_t { kHeaps, kPasses, kDistribution };

  MetricPicker();

  // In the order in which they were ticked.
  const std::vector<Metric>& metrics() const { return metrics_; }
  // Emits nothing.
  void set_metrics(const std::vector<Metric>& metrics);
  bool shows(Extra extra) const;
  // As if the user had done it.
  void untick(Metric metric);
  void untick(Extra extra);

 signals:
  void metrics_changed();
  void extras_changed();

 private:
  QListWidgetItem* item_of(Extra extra) const;
  void filter(const QString& text);
  void toggle_marked_match();
  void note_change(const QListWidgetItem& item);

  // Its rows are the metrics and then the extras, each in the order of its enum.
  QListWidget* list_;
  QWidget* no_match_;
  std::vector<Metric> metrics_;
};

}  // namespace sightline::monitor
