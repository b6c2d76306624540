#include "unit/sample.h"

#include <stdexcept>

#include "capture/format/sltrace_encoder.h"
#include "capture/format/sltrace_reader.h"
#include "capture/store/store_builder.h"

namespace sightline::test {

meta::Metadata sample_functions() {
  return {.functions = {{kDrawFunction, "vkCmdDrawIndexed", {"indexCount", "vertexOffset"}, 0b10},
                        {kSubmitFunction, "vkQueueSubmit"}}};
}

meta::Metadata sample_start(uint32_t pid) {
  return {.start = meta::Start{.pid = pid, .program = "sample", .mode = "trace", .detail = "draw"},
          .devices = {{1, "Test GPU", "Test driver", 1.0}},
          .queues = {{.id = 1, .device = 1, .flags = 1}},
          .cpu_clock = {{0, 0, 1.0}},
          .gpu_clock = {{1, kGpuOffset, 0, 0}}};
}

void add_sample_frame(RecordSink& sink, uint64_t number) {
  const uint64_t cpu = number * kSampleFrameTicks;
  const uint64_t gpu = cpu + kGpuOffset;
  const Call calls[] = {{cpu, cpu + 50, kDrawFunction, 0}, {cpu + 100, cpu + 200, kSubmitFunction, number}};
  sink.add_calls(kSampleThread, "main", calls);
  const Mark marks[] = {{.kind = MarkKind::kSubmit,
                         .device = 1,
                         .thread = kSampleThread,
                         .batches = 1,
                         .number = number,
                         .submission = number,
                         .ticks = cpu + 100},
                        {.kind = MarkKind::kPresent,
                         .device = 1,
                         .subject = 1,
                         .thread = kSampleThread,
                         .number = number,
                         .ticks = cpu + 300},
                        {.kind = MarkKind::kBatch,
                         .device = 1,
                         .subject = 1,
                         .draws = 1,
                         .submission = number,
                         .ticks = cpu + 100,
                         .seen = cpu + 9000,
                         .gpu_begin = gpu + 1000,
                         .gpu_end = gpu + 5000}};
  sink.add_marks(marks);
  const NamedZone zones[] = {
      {{gpu + 1000, gpu + 5000, 1, 0, ZoneKind::kBatch, 0, {1, 0, 1, static_cast<uint32_t>(number)}},
       "Batch"},
      {{gpu + 2000, gpu + 4000, 1, 0, ZoneKind::kPass, 0, {1, 0, 64, 32}}, "Shadows"},
      {{gpu + 2500, gpu + 3000, 1, kDrawFunction, ZoneKind::kCommand, 0, {36, static_cast<uint32_t>(-4)}},
       {}}};
  sink.add_zones(zones);
}

std::string encode_sample(Encoder& encoder, uint32_t pid, uint64_t frames) {
  encoder.add_metadata(sample_functions());
  encoder.add_metadata(sample_start(pid));
  for (uint64_t number = 1; number <= frames; ++number) add_sample_frame(encoder, number);
  encoder.add_metadata({.end = meta::End{(frames + 1) * kSampleFrameTicks, meta::END_PROGRAM_DONE}});
  return encoder.pending().append(encoder.trailer());
}

std::string sample_file(uint32_t pid, uint64_t frames) {
  SltraceEncoder encoder(pid, false);
  return encode_sample(encoder, pid, frames);
}

Store read_bytes(std::string_view bytes) {
  StoreBuilder builder;
  Progress progress;
  if (const Status read = read_sltrace(bytes, builder, progress); !read)
    throw std::runtime_error(read.error().message);
  return std::move(builder).finish();
}

}  // namespace sightline::test
