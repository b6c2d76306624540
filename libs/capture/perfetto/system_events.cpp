#include "capture/perfetto/system_events.h"

#include <iterator>
#include <vector>

#include "base/text.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

// By MeminfoCounters, from 1, as /proc/meminfo calls them.
constexpr std::string_view kMeminfoNames[] = {
    "MemTotal",     "MemFree",    "MemAvailable", "Buffers",        "Cached",       "SwapCached",
    "Active",       "Inactive",   "Active(anon)", "Inactive(anon)", "Active(file)", "Inactive(file)",
    "Unevictable",  "Mlocked",    "SwapTotal",    "SwapFree",       "Dirty",        "Writeback",
    "AnonPages",    "Mapped",     "Shmem",        "Slab",           "SReclaimable", "SUnreclaim",
    "KernelStack",  "PageTables", "CommitLimit",  "Committed_AS",   "VmallocTotal", "VmallocUsed",
    "VmallocChunk", "CmaTotal",   "CmaFree"};

// By field, from kFirstMemoryField.
constexpr std::string_view kProcessMemoryNames[] = {
    "Virtual", "Resident", "Resident, anonymous", "Resident, files", "Resident, shared",
    "Swapped", "Locked",   "Resident, peak"};

// By PresentType, from 1.
constexpr std::string_view kPresentTypes[] = {"on time", "late", "early", "dropped"};

double bytes_of_kibibytes(uint64_t count) {
  return 1024 * static_cast<double>(count);
}

StackId frame_timeline_stack(std::string_view event, Context& context) {
  return context.log.stack(id_in(IdSpace::kFrameTimeline, uint_in(event, frame_timeline::kCookie)),
                           [] { return Destination(); });
}

}  // namespace

void add_system_statistics(std::string_view message, int64_t time, Context& context) {
  for (Field field(message); field.next();) {
    if (field.number() == sys_stats::kMeminfo) {
      const uint32_t key = uint32_in(field.bytes(), sys_stats::kKey);
      const std::string name =
          key - 1 < std::size(kMeminfoNames) ? std::string(kMeminfoNames[key - 1]) : concat("Meminfo ", key);
      context.counters.add_sample({0, kMemoryCounters, name, "bytes", key}, time,
                                  bytes_of_kibibytes(uint_in(field.bytes(), sys_stats::kValue)));
    } else if (field.number() != sys_stats::kCollectionEnd && field.number() != sys_stats::kCpuKilohertz &&
               field.number() != sys_stats::kGpuMegahertz) {
      context.builder.add_skipped("system statistics other than memory sizes and frequencies");
    }
  }
  uint32_t cpu = 0;
  for (const uint64_t kilohertz : varints_in(message, sys_stats::kCpuKilohertz)) {
    context.counters.add_cpu_frequency(cpu++, time, 1e3 * static_cast<double>(kilohertz));
  }
  uint32_t gpu = 0;
  for (const uint64_t megahertz : varints_in(message, sys_stats::kGpuMegahertz)) {
    context.counters.add_gpu_frequency(gpu++, time, 1e6 * static_cast<double>(megahertz));
  }
}

void add_process_statistics(std::string_view message, int64_t time, Context& context) {
  for (Field process(message); process.next();) {
    if (process.number() != process_stats::kProcesses) continue;
    const uint32_t pid = uint32_in(process.bytes(), process_stats::kPid);
    for (Field field(process.bytes()); field.next();) {
      if (const uint32_t place = field.number() - process_stats::kFirstMemoryField;
          place < std::size(kProcessMemoryNames)) {
        context.counters.add_sample({pid, kMemoryCounters, kProcessMemoryNames[place], "bytes", place}, time,
                                    bytes_of_kibibytes(field.uint()));
      } else if (field.number() == process_stats::kOomScore) {
        context.counters.add_sample({pid, kMemoryCounters, "OOM score adjustment", "", place}, time,
                                    static_cast<double>(field.integer()));
      } else if (field.number() != process_stats::kPid) {
        context.builder.add_skipped("process statistics other than memory sizes");
      }
    }
  }
}

void add_frame_timeline_event(std::string_view message, int64_t time, Context& context) {
  for (Field field(message); field.next();) {
    const uint32_t kind = field.number();
    if (kind > frame_timeline::kEnd) continue;
    const std::string_view event = field.bytes();
    const StackId stack = frame_timeline_stack(event, context);
    if (kind == frame_timeline::kEnd) return context.log.add(stack, {Event::Type::kEnd, time});
    const bool is_surface = kind >= frame_timeline::kExpectedSurface;
    const bool is_actual = kind == frame_timeline::kActualDisplay || kind == frame_timeline::kActualSurface;
    const uint32_t pid =
        uint32_in(event, is_surface ? frame_timeline::kSurfacePid : frame_timeline::kDisplayPid);
    context.log.redirect(stack, {TrackKind::kAsync,
                                 {pid, 0},
                                 rank::kThreads - 1,
                                 "Frame timeline",
                                 is_actual ? "Actual" : "Expected",
                                 is_actual ? 1 : 0});
    std::vector<Argument> arguments{{"token", static_cast<int64_t>(uint_in(event, frame_timeline::kToken))}};
    if (is_surface) arguments.push_back({"layer", bytes_in(event, frame_timeline::kSurfaceLayer)});
    const uint32_t type = uint32_in(
        event, is_surface ? frame_timeline::kSurfacePresentType : frame_timeline::kDisplayPresentType);
    std::string name = is_actual ? "Actual frame" : "Expected frame";
    if (is_actual && type - 1 < std::size(kPresentTypes)) name += concat(", ", kPresentTypes[type - 1]);
    context.log.add(stack, {Event::Type::kBegin, time, name, "frame_timeline", arguments});
  }
}

}  // namespace sightline::perfetto
