#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace sightline::analyzer {

// Fills a tab while there is no timeline to show: a heading, what to do next, and one button.
class MessagePage : public QWidget {
  Q_OBJECT

 public:
  explicit MessagePage(const QString& button_text, QWidget* parent = nullptr);

  void set_message(const QString& heading, const QString& advice);
  void set_progress(double fraction);

 signals:
  void button_clicked();

 private:
  QLabel* heading_;
  QLabel* advice_;
  QProgressBar* progress_;
};

}  // namespace sightline::analyzer
