#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <thread>

#include "base/os/file.h"
#include "base/text.h"
#include "launch/os/process_facts.h"
#include "launch/os/system_facts.h"

namespace sightline::os {
namespace {

std::string field_in_file(const std::string& path, std::string_view key) {
  const auto text = read_file(path);
  const std::string_view value = text ? field_of(*text, key) : std::string_view();
  return value.empty() ? "n/a" : std::string(value);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> system_facts() {
  utsname kernel{};
  uname(&kernel);
  std::vector<std::pair<std::string, std::string>> facts{
      {"System", field_in_file("/etc/os-release", "PRETTY_NAME")},
      {"Kernel", concat(&kernel.sysname[0], " ", &kernel.release[0], " ", &kernel.machine[0])},
      {"C library", gnu_get_libc_version()},
      {"Processor", field_in_file("/proc/cpuinfo", "model name")},
      {"Hardware threads", concat(std::thread::hardware_concurrency())},
      {"Memory", field_in_file("/proc/meminfo", "MemTotal")},
      {"Memory available", field_in_file("/proc/meminfo", "MemAvailable")}};
  for (const std::string& name : list_directory("/sys/class/drm")) {
    if (!name.starts_with("renderD")) continue;
    const std::string path = concat("/sys/class/drm/", name, "/device/uevent");
    facts.emplace_back("GPU",
                       concat(field_in_file(path, "PCI_ID"), ", driver ", field_in_file(path, "DRIVER")));
  }
  if (const char* path = "/proc/driver/nvidia/version"; exists(path)) {
    facts.emplace_back("NVIDIA driver", field_in_file(path, "NVRM version"));
  }
  return facts;
}

}  // namespace sightline::os
