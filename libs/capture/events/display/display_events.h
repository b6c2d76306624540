#pragma once

#include "capture/timeline/event_reader.h"

namespace sightline {

// In both, `subject` is the window.
// `value` has the VkPresentModeKHR in its low half, and in its high half the refresh interval in ns, or 0.
constexpr uint8_t kPresentModeEvent = event_kind(EventFamily::kDisplay, 0);
// From the present of frame `value` until the display showed it.
constexpr uint8_t kFrameShownEvent = event_kind(EventFamily::kDisplay, 1);

std::unique_ptr<EventReader> make_display_reader(EventContext& context);

}  // namespace sightline
