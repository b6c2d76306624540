#include "trace_analyzer/stream_view/stream_view.h"

namespace sightline::analyzer {

QWidget* make_stream_view(const ViewContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline::analyzer
