#pragma once

#include <QWidget>

namespace sightline::ui {

class Job;

// A small progress bar with a button that cancels. It shows only while its job is taking noticeable time.
class JobIndicator : public QWidget {
  Q_OBJECT

 public:
  JobIndicator(Job& job, const QString& activity, QWidget* parent = nullptr);

 signals:
  void cancelled();
};

}  // namespace sightline::ui
