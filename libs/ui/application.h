#pragma once

class QString;

namespace sightline::ui {

// Call once, straight after making the QApplication. `name` names the program's settings, as in
// "sightline-monitor". Applies the theme, and undoes Qt's adoption of the user's number format.
void set_up_application(const QString& name);

}  // namespace sightline::ui
