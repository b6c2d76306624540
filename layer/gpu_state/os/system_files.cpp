#include "layer/gpu_state/os/system_files.h"

#include <unistd.h>

#include "base/os/file.h"
#include "base/os/process.h"
#include "base/text.h"

namespace sightline::layer {

std::string gpu_system_root() {
  return os::variable("SIGHTLINE_SYSTEM_ROOT");
}

std::string pci_directory(const std::string& root, std::string_view address) {
  return concat(root, "/sys/bus/pci/devices/", address);
}

std::string kernel_driver_of(const std::string& root, std::string_view address) {
  constexpr std::string_view kKey = "DRIVER=";
  const Result<std::string> text = os::read_file(pci_directory(root, address) + "/uevent");
  if (address.empty() || !text) return {};
  for (const std::string_view line : split(*text, '\n')) {
    if (line.starts_with(kKey)) return std::string(trimmed(line.substr(kKey.size())));
  }
  return {};
}

Result<double> read_number_file(const std::string& path) {
  const Result<std::string> text = os::read_file(path);
  if (!text) {
    return Error{os::exists(path) ? concat("the kernel refuses to give ", os::file_name(path))
                                  : concat("the driver has no ", os::file_name(path), " for this GPU")};
  }
  const auto number = parse_number<int64_t>(trimmed(*text));
  if (!number) return Error{concat(os::file_name(path), " holds no number")};
  return static_cast<double>(*number);
}

std::string link_target(const std::string& path) {
  char target[256];
  const ssize_t length = readlink(path.c_str(), target, sizeof target);
  return length > 0 ? std::string(target, static_cast<size_t>(length)) : std::string();
}

}  // namespace sightline::layer
