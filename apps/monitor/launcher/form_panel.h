#pragma once

#include <QWidget>
#include <functional>

#include "monitor/settings/launch_form.h"

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;

namespace sightline::monitor {

class StatusLine;

// The fields of a launch.
class FormPanel : public QWidget {
 public:
  enum class Destination : uint8_t { kTerminal, kSteam };
  struct Actions {
    std::function<void()> start;
    std::function<void(Destination)> copy_command;
  };

  explicit FormPanel(const Actions& actions);

  LaunchForm form() const;
  void set_form(const LaunchForm& form);
  // The working directory follows the program, unless the user has chosen another.
  void set_program(const QString& path);
  void show_preferences(const Preferences& preferences);
  // Beside the buttons, until the form changes.
  void show_feedback(const QString& text);

 private:
  QLineEdit* add_field(const QString& title, const QString& placeholder, QWidget* button = nullptr);
  void add_modes();
  void add_replayable();
  void add_apis();
  void add_buttons(const Actions& actions);

  QGridLayout* grid_;
  QLineEdit* program_;
  QLineEdit* arguments_;
  QLineEdit* working_directory_;
  QLineEdit* environment_;
  QButtonGroup* modes_;
  std::vector<StatusLine*> mode_lines_;
  QCheckBox* replayable_;
  QComboBox* api_;
  std::vector<QWidget*> api_row_;
  StatusLine* feedback_;
};

}  // namespace sightline::monitor
