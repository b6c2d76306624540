#include "monitor/options/options_page.h"

#include <QHBoxLayout>
#include <QListWidget>
#include <QScrollArea>
#include <QStackedWidget>

#include "monitor/options/section.h"
#include "monitor/widgets/fields.h"

namespace sightline::monitor {

OptionsPage::OptionsPage(Preferences& preferences, const std::function<void()>& changed) {
  const std::pair<const char*, Section*> sections[] = {
      {"General", make_general_section(preferences, changed)},
      {"Frame", make_frame_section(preferences, changed)},
      {"Trace", make_trace_section(preferences, changed)},
      {"Stream", make_stream_section(preferences, changed)},
      {"Platform", make_platform_section(preferences, changed)},
      {"Metrics", make_metrics_section(preferences, changed)},
      {"Shortcuts", make_shortcuts_section(preferences, changed)},
      {"Triggers", make_triggers_section(preferences, changed)}};
  const int digit = fontMetrics().horizontalAdvance('0');
  auto* list = new QListWidget;
  list->setAccessibleName("Sections");
  list->setFixedWidth(12 * digit);
  auto* stack = new QStackedWidget;
  for (const auto& [title, section] : sections) {
    auto* item = new QListWidgetItem(QString(" ") + title, list);
    item->setSizeHint({0, 2 * fontMetrics().height()});
    // Longer lines are hard to follow.
    section->setMaximumWidth(136 * digit);
    stack->addWidget(make_scrolling(section));
  }
  list->setCurrentRow(0);
  connect(list, &QListWidget::currentRowChanged, stack, &QStackedWidget::setCurrentIndex);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(list);
  layout->addWidget(stack, 1);
  setFocusProxy(list);
}

}  // namespace sightline::monitor
