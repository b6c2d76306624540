#include "trace_analyzer/frame_view/frame_view.h"

namespace sightline::analyzer {

QWidget* make_frame_view(const ViewContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline::analyzer
