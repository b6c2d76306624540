#pragma once

#include <cstdint>

namespace sightline::test {

// The frame in which the planted program does its odd thing.
constexpr uint64_t kPlantedFrame = 20;

}  // namespace sightline::test
