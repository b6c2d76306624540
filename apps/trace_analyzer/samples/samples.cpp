#include "trace_analyzer/samples/samples.h"

namespace sightline::analyzer {

QWidget* make_samples_panel(const ViewContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline::analyzer
