#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "capture/store/store.h"

namespace sightline::test {

// An event for a bundle of the kernel's.
std::string kernel_event(int64_t time, int tid, const std::string& body);
std::string atrace(int64_t time, int tid, std::string_view line);
std::string kernel_bundle(int cpu, const std::string& events);

// A game with PID 100 whose thread 101 submits at 200 and presents at 900 in each of `presents` thousands of
// nanoseconds. Each submit has the stages 300..600 and 500..800.
std::string android_game(int presents);

using std::string_view_literals::operator""sv;
constexpr std::string_view kAwkwardName = "=1+1\"'; DROP TABLE slices;--\0\n\\é"sv;

// Two processes and the system, with overlaps, ties, instants, arrows, counters and frames.
Store awkward_store();

}  // namespace sightline::test
