// Reads the kernel's events, which come in bundles for each core.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "capture/perfetto/context.h"
#include "capture/perfetto/scheduling.h"

namespace sightline::perfetto {

class Ftrace {
 public:
  explicit Ftrace(Context& context) : context_(context), scheduling_(context) {}

  void add_bundle(std::string_view message);
  // False if it was cancelled.
  bool finish(Progress& progress);

 private:
  struct Bundle {
    uint32_t cpu = 0;
    uint32_t clock = builtin_clock::kBoottime;
    int64_t offset = 0;
  };

  std::optional<int64_t> convert(const Bundle& bundle, uint64_t timestamp);
  void add_event(const Bundle& bundle, std::string_view event);
  void add_switch(uint32_t cpu, int64_t time, std::string_view message);
  void add_compact_switches(const Bundle& bundle, std::string_view compact);
  void add_new_task(uint32_t parent, int64_t time, std::string_view message);

  Context& context_;
  Scheduling scheduling_;
  int64_t latest_ = INT64_MIN;
  uint64_t losses_ = 0;
};

}  // namespace sightline::perfetto
