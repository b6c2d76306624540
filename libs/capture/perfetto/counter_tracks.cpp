#include "capture/perfetto/counter_tracks.h"

#include "base/text.h"
#include "capture/export/mix_ids.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {

std::string gpu_title(uint32_t gpu) {
  return gpu == 0 ? "GPU" : concat("GPU ", gpu);
}

TrackId CounterTracks::add_track(const CounterName& counter) {
  return builder_.add_track({.process = roster_.process(counter.pid),
                             .kind = TrackKind::kCounter,
                             .group_rank = counter.group.rank,
                             .group = std::string(counter.group.name),
                             .name = std::string(counter.name),
                             .order = counter.order,
                             .unit = std::string(counter.unit),
                             .looks_back = counter.looks_back});
}

void CounterTracks::add_sample(const CounterName& counter, int64_t time, double value) {
  const auto [found, is_new] =
      tracks_.try_emplace(mix_ids({counter.pid, counter.group.rank, static_cast<uint64_t>(counter.order),
                                   std::hash<std::string_view>()(counter.name)}));
  if (is_new) found->second = add_track(counter);
  builder_.add_sample(found->second, time, value);
}

void CounterTracks::add_cpu_frequency(uint32_t cpu, int64_t time, double hertz) {
  add_sample({0, kCpuFrequencies, concat("CPU ", cpu, " frequency"), "Hz", cpu}, time, hertz);
}

void CounterTracks::add_gpu_frequency(uint32_t gpu, int64_t time, double hertz) {
  add_sample({0, kGpuCounters, concat(gpu_title(gpu), " frequency"), "Hz", -1}, time, hertz);
}

void CounterTracks::add_gpu_memory(std::string_view event, int64_t time) {
  const std::string name = concat(gpu_title(uint32_in(event, gpu_memory::kGpuId)), " memory");
  add_sample({uint32_in(event, gpu_memory::kPid), kMemoryCounters, name, "bytes"}, time,
             static_cast<double>(uint_in(event, gpu_memory::kSize)));
}

}  // namespace sightline::perfetto
