// Reads the hardware counters that a GPU's driver samples.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "capture/perfetto/context.h"

namespace sightline::perfetto {

class GpuCounters {
 public:
  explicit GpuCounters(Context& context) : context_(context) {}

  // Takes every event first, since a descriptor can follow its samples in the file.
  void add_descriptor_in(std::string_view event);
  void add_samples_in(std::string_view event, std::optional<int64_t> time, const Sequence& sequence);

 private:
  struct Spec {
    std::string_view name;
    std::string unit;
    bool looks_back = true;
  };
  using Specs = std::unordered_map<uint32_t, Spec>;

  static void read_specs(std::string_view descriptor, Specs& specs);

  Context& context_;
  std::map<uint32_t, Specs> specs_by_gpu_;
  // By where the descriptor lies in the trace.
  std::unordered_map<const char*, Specs> interned_specs_;
};

}  // namespace sightline::perfetto
