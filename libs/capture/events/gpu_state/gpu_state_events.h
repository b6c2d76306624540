// The GPU's state, its memory and its hardware counters as platform events. A real number is stored as its
// bits.
#pragma once

#include "capture/timeline/event_reader.h"

namespace sightline {

namespace gpu_state {

// A figure at `begin`. value: a real number. subject: the device. thread: the track's order. Texts: the
// track's name, its unit, the GPU's name.
constexpr uint8_t kSample = event_kind(EventFamily::kGpuState, 0);
// The same, for the time since the previous one.
constexpr uint8_t kMeanSample = event_kind(EventFamily::kGpuState, 1);
// A fact, repeated so that any part of the flight recorder has it. Texts: its key and its value. With a
// value of 1 it holds only if no other fact with that key comes.
constexpr uint8_t kFact = event_kind(EventFamily::kGpuState, 2);
// The driver's time in vkAllocateMemory on `thread`. value: bytes. subject: the allocation's number.
constexpr uint8_t kAllocation = event_kind(EventFamily::kGpuState, 3);
// Programs name memory after they have allocated it. subject: the allocation's number. Text: the name.
constexpr uint8_t kAllocationName = event_kind(EventFamily::kGpuState, 4);
// One of a device's largest named objects. value: bytes. subject: the device. thread: the heap, and above
// kHeapBits how many there are. Texts: its name, its kind, the GPU's name.
constexpr uint8_t kLargest = event_kind(EventFamily::kGpuState, 5);
constexpr uint32_t kHeapBits = 8;
// A hardware counter of the kCountedBuffer that follows. Text: its name.
constexpr uint8_t kWholeCount = event_kind(EventFamily::kGpuState, 6);
constexpr uint8_t kRealCount = event_kind(EventFamily::kGpuState, 7);
// One execution of a command buffer, in GPU ticks. subject: the queue. Text: the buffer's name.
constexpr uint8_t kCountedBuffer = event_kind(EventFamily::kGpuState, 8);

}  // namespace gpu_state

std::unique_ptr<EventReader> make_gpu_state_reader(EventContext& context);

}  // namespace sightline
