// One section of the Options page: rows of a title, a control and a note. Controls write straight into the
// preferences, and call `changed` once a value is complete.
#pragma once

#include <QWidget>
#include <functional>

#include "monitor/settings/preferences.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QGridLayout;

namespace sightline::monitor {

class Note;

using Changed = std::function<void()>;

struct NumberRange {
  double smallest;
  double largest;
  int decimals;
  QString unit;
  // Shown in place of the smallest.
  QString smallest_means;
};

QDoubleSpinBox* make_number(const NumberRange& range, double value, std::function<void(double)> set);
QComboBox* make_choice(const QStringList& choices, int index, std::function<void(int)> set);

class Section : public QWidget {
 public:
  explicit Section(Changed changed);

  // `scope` says when the rows below take effect.
  void add_heading(const QString& title, const QString& scope);
  Note* add_row(const QString& title, QWidget* control, const QString& note);
  void add_wide(QWidget* widget);

  QCheckBox* add_check(const QString& title, bool value, const std::function<void(bool)>& set,
                       const QString& note);
  QCheckBox* add_check(const QString& title, bool& value, const QString& note);
  void add_toggle(const QString& title, Toggle& value, const QString& note);
  void add_text(const QString& title, const QString& placeholder, std::string& value, const QString& note);
  void add_choice(const QString& title, const QStringList& choices, int index,
                  const std::function<void(int)>& set, const QString& note);
  void add_number(const QString& title, const NumberRange& range, double value,
                  const std::function<void(double)>& set, const QString& note);
  void add_count(const QString& title, const NumberRange& range, uint64_t& value, const QString& note);

 private:
  template <class Value>
  std::function<void(Value)> reporting(const std::function<void(Value)>& set) const {
    return [set, changed = changed_](Value value) {
      set(value);
      changed();
    };
  }

  Changed changed_;
  QGridLayout* grid_;
};

// The preferences must outlive the section.
Section* make_general_section(Preferences& preferences, const Changed& changed);
Section* make_frame_section(Preferences& preferences, const Changed& changed);
Section* make_trace_section(Preferences& preferences, const Changed& changed);
Section* make_stream_section(Preferences& preferences, const Changed& changed);
Section* make_platform_section(Preferences& preferences, const Changed& changed);
Section* make_metrics_section(Preferences& preferences, const Changed& changed);
Section* make_shortcuts_section(Preferences& preferences, const Changed& changed);
Section* make_triggers_section(Preferences& preferences, const Changed& changed);

constexpr const char* kAppliesAtLaunch = "For programs that you start from now on.";
constexpr const char* kAppliesAtOnce = "Also reaches the running programs that this monitor started.";

}  // namespace sightline::monitor
