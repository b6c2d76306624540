// Reads the GPU's render stages and the Vulkan submits that they came from, and links the two.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "capture/perfetto/context.h"

namespace sightline::perfetto {

class Field;

struct Submit {
  Thread thread;
  int64_t time = 0;
  std::vector<Interval> stages;
};

class GpuWork {
 public:
  explicit GpuWork(Context& context) : context_(context) {}

  // These two take every event first, since what they tell can follow its use in the file.
  void learn_from_stage(std::string_view event);
  void learn_from_api_event(std::string_view event);

  void add_stage(std::string_view event, std::optional<int64_t> time, const Sequence& sequence);
  void add_api_event(std::string_view event, std::optional<int64_t> time);
  // Gives everything to the context's log.
  std::vector<Submit> finish();

 private:
  // The older way to name queues and stages: by their place in these lists.
  struct Specifications {
    std::vector<std::string_view> queues;
    std::vector<std::string_view> stages;
  };
  // What lies deeper than the fields of `event` is read at once, so that damage there costs only its packet.
  struct Stage {
    Interval time;
    std::string_view event;
    std::string name;
    std::string queue;
    uint32_t pid = 0;
    std::vector<Argument> extra_data;
    std::vector<uint64_t> awaited;
  };
  struct PendingSubmit {
    int64_t time;
    std::string_view event;
    uint32_t pid;
    std::vector<uint64_t> command_buffers;
  };

  static Specifications read_specifications(std::string_view message);
  void add_handle(std::string_view key, uint32_t object_type, uint64_t handle);
  void add_stage_argument(const Field& field);
  std::optional<size_t> submit_of(const Stage& stage) const;
  void log_stage(const Stage& stage, std::vector<Submit>& submits);
  Submit log_submit(size_t index);

  Context& context_;
  std::optional<Specifications> first_specifications_;
  std::unordered_map<uint32_t, Specifications> specifications_by_sequence_;
  std::unordered_map<uint64_t, uint32_t> context_pids_;
  std::map<std::pair<uint32_t, uint64_t>, std::string_view> object_names_;
  std::vector<Stage> stages_;
  bool has_waits_ = false;
  std::vector<PendingSubmit> submits_;
  // Places in submits_, by time. Each process counts its submissions for itself.
  std::unordered_map<uint32_t, std::vector<size_t>> submits_by_id_;
};

}  // namespace sightline::perfetto
