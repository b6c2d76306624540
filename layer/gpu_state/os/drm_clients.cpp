#include "layer/gpu_state/os/drm_clients.h"

#include <algorithm>
#include <set>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/text.h"
#include "layer/gpu_state/os/system_files.h"

namespace sightline::layer {
namespace {

// A program under Wine can have many thousands of descriptors.
constexpr int64_t kDescriptorSearchInterval = 10 * os::kSecond;

class FdInfo {
 public:
  // The text must outlive it.
  explicit FdInfo(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      if (const size_t colon = line.find(':'); colon != std::string_view::npos)
        values_.emplace(line.substr(0, colon), trimmed(line.substr(colon + 1)));
    }
  }

  std::string_view text(std::string_view key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : "";
  }
  // Sizes come in bytes.
  std::optional<uint64_t> number(std::string_view key) const {
    const std::string_view value = text(key);
    const auto digits = parse_number<uint64_t>(value.substr(0, value.find(' ')));
    if (!digits) return std::nullopt;
    return *digits << (value.ends_with(" KiB") ? 10 : value.ends_with(" MiB") ? 20 : 0);
  }
  // What follows each of the prefixes in the keys.
  std::set<std::string_view> names(std::initializer_list<std::string_view> prefixes) const {
    std::set<std::string_view> found;
    for (const auto& [key, value] : values_) {
      for (const std::string_view prefix : prefixes) {
        if (key.starts_with(prefix) && !key.starts_with("drm-engine-capacity-"))
          found.insert(key.substr(prefix.size()));
      }
    }
    return found;
  }

 private:
  std::map<std::string_view, std::string_view> values_;
};

}  // namespace

void DrmClients::find_descriptors() {
  const std::string directory = root_ + "/proc/self/fd/";
  descriptors_ = os::list_directory(directory);
  std::erase_if(descriptors_, [&](const std::string& name) {
    return !link_target(directory + name).starts_with("/dev/dri/");
  });
}

void DrmClients::read(GpuReading& reading) {
  if (!searched_ns_ || reading.time_ns - *searched_ns_ >= kDescriptorSearchInterval) {
    searched_ns_ = reading.time_ns;
    find_descriptors();
  }
  std::set<std::string> clients;
  std::map<std::string, double> loads;
  std::map<std::string, double> memory;
  Engines engines;
  for (const std::string& descriptor : descriptors_) {
    const Result<std::string> text = os::read_file(concat(root_, "/proc/self/fdinfo/", descriptor));
    if (!text) continue;
    const FdInfo info(*text);
    // Duplicates of a descriptor tell of the same client.
    const std::string client(info.text("drm-client-id"));
    if (info.text("drm-pdev") != pci_address_ || !clients.insert(client).second) continue;

    for (const std::string_view engine : info.names({"drm-engine-", "drm-total-cycles-"})) {
      const auto total = info.number(concat("drm-total-cycles-", engine));
      const auto busy = info.number(concat(total ? "drm-cycles-" : "drm-engine-", engine));
      if (!busy) continue;
      const Engines::key_type key(client, engine);
      Progress& now = engines[key] = {*busy, total.value_or(static_cast<uint64_t>(reading.time_ns))};
      const auto before = engines_.find(key);
      if (before == engines_.end()) continue;
      // A driver's count may step back for a while, and then catches up.
      now.busy = std::max(now.busy, before->second.busy);
      if (now.elapsed <= before->second.elapsed) continue;
      const uint64_t capacity =
          std::max<uint64_t>(1, info.number(concat("drm-engine-capacity-", engine)).value_or(1));
      loads[key.second] += 100 * static_cast<double>(now.busy - before->second.busy) /
                           static_cast<double>(now.elapsed - before->second.elapsed) /
                           static_cast<double>(capacity);
    }
    // The second is amdgpu's older name for the first.
    for (const std::string_view region : info.names({"drm-resident-", "drm-memory-"})) {
      auto bytes = info.number(concat("drm-resident-", region));
      if (!bytes) bytes = info.number(concat("drm-memory-", region));
      if (bytes) memory[std::string(region)] += static_cast<double>(*bytes) / (1 << 20);
    }
  }
  engines_ = std::move(engines);
  for (const auto& [engine, load] : loads) reading.engine_loads.emplace_back(engine, std::min(load, 100.0));
  reading.resident_memory.assign(memory.begin(), memory.end());
  if (clients.empty())
    reading.shares_problem = "the kernel gives no DRM usage statistics for this GPU in fdinfo";
}

}  // namespace sightline::layer
