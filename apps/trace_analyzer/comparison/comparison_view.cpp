#include "trace_analyzer/comparison/comparison_view.h"

#include <QWidget>

namespace sightline::analyzer {

QWidget* make_comparison_view(const ComparisonContext& /*context*/) {
  return new QWidget;
}

}  // namespace sightline::analyzer
