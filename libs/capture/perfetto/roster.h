// The processes and threads of a trace. Their names, and which thread belongs where, can come at any point.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "capture/store/store_builder.h"

namespace sightline::perfetto {

// Zero stands for "unknown" or "none". Sandboxes give threads of different processes the same tid.
struct Thread {
  uint32_t pid = 0;
  uint32_t tid = 0;

  auto operator<=>(const Thread&) const = default;
};

// Keeps views of the kernel's names, which lie in the packets.
class Roster {
 public:
  explicit Roster(StoreBuilder& builder) : builder_(builder) {}

  void add_process_tree(std::string_view tree);
  // Both return whom they describe.
  uint32_t add_process_descriptor(std::string_view descriptor);
  Thread add_thread_descriptor(std::string_view descriptor);
  void name_process(uint32_t pid, std::string_view name);
  void name_thread(Thread thread, std::string_view name);
  // The kernel's name, which is cut to 15 bytes. The latest one counts.
  void add_comm(uint32_t tid, std::string_view comm, int64_t time);
  // Does not overrule what is known.
  void suggest_process_of(uint32_t tid, uint32_t pid);

  // Zero if it is unknown.
  uint32_t pid_of(uint32_t tid) const;
  std::string_view process_name(uint32_t pid) const;
  std::string_view thread_name(Thread thread) const;
  // Such as "RenderThread 1234".
  std::string thread_title(Thread thread) const;

  // The system for pid 0.
  ProcessId process(uint32_t pid);
  // Shows it before the other processes, and the more frames it has the earlier.
  void put_first(uint32_t pid, uint64_t frames);
  void finish();

 private:
  struct Task {
    uint32_t pid = 0;
    std::string_view comm;
    int64_t comm_time = INT64_MIN;
  };

  StoreBuilder& builder_;
  std::unordered_map<uint32_t, Task> tasks_;
  std::unordered_map<uint32_t, std::string> process_names_;
  std::map<Thread, std::string> thread_names_;
  std::unordered_map<uint32_t, ProcessId> processes_;
};

}  // namespace sightline::perfetto
