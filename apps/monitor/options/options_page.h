#pragma once

#include <QWidget>
#include <functional>

namespace sightline::monitor {

struct Preferences;

// Edits the preferences in place; there is nothing to confirm.
class OptionsPage : public QWidget {
 public:
  OptionsPage(Preferences& preferences, const std::function<void()>& changed);
};

}  // namespace sightline::monitor
