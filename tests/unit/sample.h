// Hand-made records. A tick is a nanosecond on both clocks, and the GPU's is kGpuOffset ahead.
#pragma once

#include <string>

#include "capture/encoder.h"
#include "capture/metadata.wire.h"
#include "capture/store/store.h"

namespace sightline::test {

constexpr uint64_t kGpuOffset = 5'000'000'000;
constexpr uint64_t kSampleFrameTicks = 1'000'000;
constexpr uint16_t kDrawFunction = 1;
constexpr uint16_t kSubmitFunction = 2;
constexpr uint32_t kSampleThread = 77;

meta::Metadata sample_functions();
meta::Metadata sample_start(uint32_t pid);
// From number * kSampleFrameTicks: a draw call, a submit and a present, then a batch with a pass and a draw.
void add_sample_frame(RecordSink& sink, uint64_t number);
// A whole stream, with the encoder's trailer.
std::string encode_sample(Encoder& encoder, uint32_t pid, uint64_t frames);
std::string sample_file(uint32_t pid, uint64_t frames);

// Throws if the bytes are refused.
Store read_bytes(std::string_view bytes);

}  // namespace sightline::test
