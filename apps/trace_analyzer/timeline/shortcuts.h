#pragma once

#include <QString>
#include <vector>

namespace sightline::analyzer {

struct ShortcutHelp {
  QString heading;
  QString keys;
  QString effect;
};

// Every key and gesture of the timeline, those under one heading together.
std::vector<ShortcutHelp> timeline_shortcuts();

}  // namespace sightline::analyzer
