#pragma once

#include <QWidget>
#include <functional>

#include "monitor/model/launch_form.h"

class QButtonGroup;
class QGridLayout;
class QLineEdit;
class QPushButton;

namespace sightline::monitor {

class StatusLine;

class LauncherPanel : public QWidget {
 public:
  struct Actions {
    std::function<void()> start;
    std::function<void()> stop;
    std::function<void()> capture_directory_changed;
  };
  struct State {
    bool can_start = true;
    bool can_stop = false;
    bool stop_would_kill = false;
    QString status;
    bool failed = false;
  };

  LauncherPanel(const LaunchForm& form, const Actions& actions);

  LaunchForm form() const;
  // The working directory follows the program, unless the user has chosen another.
  void set_program(const QString& path);
  void show_state(const State& state);

 private:
  enum class Browse : uint8_t { kNothing, kProgram, kDirectory };

  QLineEdit* add_field(QGridLayout& grid, const QString& title, const QString& text, Browse browse);
  void browse_for(QLineEdit* field, Browse browse);
  QLayout* make_modes(Mode mode);

  QLineEdit* program_;
  QLineEdit* arguments_;
  QLineEdit* working_directory_;
  QLineEdit* capture_directory_;
  QButtonGroup* modes_;
  QPushButton* start_;
  QPushButton* stop_;
  StatusLine* status_;
};

}  // namespace sightline::monitor
