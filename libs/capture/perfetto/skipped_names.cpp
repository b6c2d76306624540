#include "capture/perfetto/skipped_names.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/text.h"

namespace sightline::perfetto {
namespace {

struct NamedFields {
  uint32_t first;
  uint32_t last;
  std::string_view name;
};

constexpr NamedFields kPacketNames[] = {
    // The configuration, statistics, markers, and descriptions of the machine and the schema.
    {33, 36, ""},
    {45, 47, ""},
    {51, 51, ""},
    {67, 67, ""},
    {69, 70, ""},
    {72, 72, ""},
    {78, 78, ""},
    {89, 90, ""},
    {124, 124, ""},
    {126, 126, ""},
    {128, 128, ""},
    {4, 4, "maps of files"},
    {5, 5, "bundles of Chrome's metadata and older events"},
    {37, 37, "heap profiles"},
    {38, 38, "battery readings"},
    {39, 39, "bundles of Android log lines"},
    {40, 40, "power rail readings"},
    {54, 54, "bundles of call stack samples"},
    {56, 56, "parts of Java heap dumps"},
    {57, 57, "graphics buffer events"},
    {61, 61, "symbol tables"},
    {62, 62, "Vulkan memory events"},
    {63, 63, "GPU log lines"},
    {66, 66, "call stack samples"},
    {68, 68, "memory maps"},
    {73, 73, "memory dumps"},
    {84, 84, "statsd atoms"},
    {86, 86, "Android system properties"},
    {93, 94, "SurfaceFlinger snapshots"},
    {95, 95, "bundles of Windows ETW events"},
    {99, 103, "V8 code events"},
};

constexpr NamedFields kKernelEventNames[] = {
    {12, 12, "cpu_frequency_limits"},
    {13, 13, "cpu_idle"},
    {14, 16, "clock"},
    {17, 17, "sched_wakeup"},
    {18, 18, "sched_blocked_reason"},
    {19, 19, "sched_cpu_hotplug"},
    {20, 20, "sched_waking"},
    {21, 23, "ipi"},
    {24, 26, "softirq"},
    {27, 34, "i2c"},
    {35, 35, "lowmemory_kill"},
    {36, 37, "irq_handler"},
    {38, 40, "sync"},
    {41, 44, "ext4"},
    {45, 45, "block"},
    {46, 49, "vmscan"},
    {50, 55, "binder"},
    {56, 59, "workqueue"},
    {60, 66, "regulator"},
    {67, 75, "cgroup"},
    {76, 96, "display driver"},
    {97, 98, "filemap"},
    {99, 112, "compaction"},
    {113, 113, "suspend_resume"},
    {114, 114, "sched_wakeup_new"},
    {115, 133, "block"},
    {237, 242, "sched_process"},
};

const NamedFields* find_field(std::span<const NamedFields> names, uint32_t field) {
  const auto found = std::find_if(names.begin(), names.end(), [&](const NamedFields& named) {
    return named.first <= field && field <= named.last;
  });
  return found != names.end() ? &*found : nullptr;
}

}  // namespace

std::string skipped_packets(uint32_t field) {
  // Damage can make up any number of fields, and each name is a warning.
  constexpr uint32_t kLastNumbered = 200;
  if (const NamedFields* named = find_field(kPacketNames, field)) return std::string(named->name);
  return field <= kLastNumbered ? concat("packets of Perfetto's type ", field) : "packets of unknown types";
}

std::string skipped_kernel_events(uint32_t field) {
  constexpr uint32_t kLastNumbered = 700;
  if (const NamedFields* named = find_field(kKernelEventNames, field))
    return concat("kernel events of the kind ", named->name);
  return field <= kLastNumbered ? concat("kernel events of Perfetto's type ", field)
                                : "kernel events of unknown types";
}

}  // namespace sightline::perfetto
