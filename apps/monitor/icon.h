#pragma once

#include <QIcon>

namespace sightline::monitor {

// Three slices under a cursor line. Painted, because Qt reads SVG only through an optional plug-in.
QIcon application_icon();

}  // namespace sightline::monitor
