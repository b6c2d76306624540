// What the panels around the timeline have in common.
#pragma once

#include <QColor>
#include <string_view>

class QKeyEvent;
class QLabel;
class QWidget;

namespace sightline::analyzer {

// W, A, S or D. Panels ignore these, so that they reach the timeline wherever the focus is.
bool is_motion_key(const QKeyEvent& event);

// For a paint event: what a view says while it has nothing to show.
void paint_placeholder(QWidget& viewport, const QString& text);

QLabel* make_muted_label(const QString& text = {});
QLabel* make_heading(const QString& text, double scale = 1);

// As on the timeline.
QColor color_of_name(std::string_view name, std::string_view category);

}  // namespace sightline::analyzer
