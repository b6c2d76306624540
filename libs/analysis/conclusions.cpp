#include "analysis/conclusions.h"

#include "capture/store/store.h"

namespace sightline {

Conclusions conclude(const Store& store) {
  const Track* track = store.main_frames();
  return {verdict_of_run(track != nullptr ? track->frames : std::span<const Frame>())};
}

}  // namespace sightline
