// What a program says about itself, through Intel's ITT API or sightline.h.
//
// The texts of every kind are a name, its domain and, now and then, the name of the event's thread.
#pragma once

#include "capture/timeline/event_reader.h"

namespace sightline {

namespace task_event {

// For these four, `value` holds the flags below.
constexpr uint8_t kNested = event_kind(EventFamily::kTasks, 0);
constexpr uint8_t kOverlapped = event_kind(EventFamily::kTasks, 1);
// `subject` is its number in its domain.
constexpr uint8_t kFrame = event_kind(EventFamily::kTasks, 2);
constexpr uint8_t kMarker = event_kind(EventFamily::kTasks, 3);
// `value` holds the bits of a double.
constexpr uint8_t kCounter = event_kind(EventFamily::kTasks, 4);
// The name that the program gave its thread, which outranks the system's.
constexpr uint8_t kGivenThreadName = event_kind(EventFamily::kTasks, 5);

// It was still open at the event's end.
constexpr uint64_t kOpen = 1;
// It began before anything was being timed.
constexpr uint64_t kBeginUnknown = 2;
// A task that is seen open gets a serial number, which all its events hold above the flags.
constexpr int kSerialShift = 8;

// The domain of sightline.h.
constexpr std::string_view kHeaderDomain = "sightline.h";
// The category of ITT's frames, which are not the frames that presents delimit.
constexpr std::string_view kFrameCategory = "task.frame";
constexpr std::string_view kMarkerCategory = "task.marker";

}  // namespace task_event

std::unique_ptr<EventReader> make_task_reader(EventContext& context);

}  // namespace sightline
