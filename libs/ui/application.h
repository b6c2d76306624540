#pragma once

#include "base/result.h"

class QString;

namespace sightline::ui {

// Call before making the QApplication, which aborts where there is no display.
Status check_display();

// Call once, straight after making the QApplication. `name` names the program's settings, as in
// "sightline-monitor". Applies the theme, and undoes Qt's adoption of the user's number format.
void set_up_application(const QString& name);

}  // namespace sightline::ui
