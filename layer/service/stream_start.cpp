#include "layer/service/stream_start.h"

#include "base/os/process.h"
#include "base/text.h"
#include "layer/cpu_clock.h"
#include "layer/device_table.h"
#include "layer/hooks/hook_table.h"

namespace sightline::layer {

meta::Metadata describe_functions() {
  meta::Metadata metadata;
  for (const DeviceHook& hook : device_hooks()) {
    const auto arguments = split(hook.argument_names, ',');
    metadata.functions.push_back({static_cast<uint32_t>(metadata.functions.size()),
                                  std::string(hook.name),
                                  {arguments.begin(), arguments.end()},
                                  hook.signed_arguments});
  }
  metadata.functions.push_back({static_cast<uint32_t>(Function::vkCreateInstance), "vkCreateInstance"});
  metadata.functions.push_back({static_cast<uint32_t>(Function::vkCreateDevice), "vkCreateDevice"});
  return metadata;
}

meta::Start describe_start(const Settings& settings, std::string_view mode, Detail detail) {
  constexpr meta::FrameDelimiter kDelimiters[] = {meta::DELIMITER_AUTO, meta::DELIMITER_PRESENT,
                                                  meta::DELIMITER_SUBMIT};
  return {.pid = os::process_id(),
          .program = settings.program,
          .command_line = settings.command_line,
          .mode = std::string(mode),
          .detail = std::string(name_of(detail)),
          .delimiter = kDelimiters[static_cast<size_t>(settings.options.delimiter)],
          .sightline_version = SIGHTLINE_VERSION};
}

meta::CpuClockSample stamp_start(meta::Start& start) {
  const meta::CpuClockSample now = sample_cpu_clock();
  start.ticks = now.ticks;
  start.monotonic_ns = now.monotonic_ns;
  start.unix_time_ns = os::unix_time_ns();
  return now;
}

}  // namespace sightline::layer
