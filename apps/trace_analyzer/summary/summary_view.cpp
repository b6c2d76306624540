#include "trace_analyzer/summary/summary_view.h"

#include <QLabel>

#include "analysis/conclusions.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {

QWidget* make_summary_view(const ViewContext& context) {
  return ui::make_plain_label(ui::to_display(context.document->conclusions->verdict.advice));
}

}  // namespace sightline::analyzer
