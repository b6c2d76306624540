// Reads TrackEvent packets: slices, instants, counters and flows.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/perfetto/context.h"
#include "capture/perfetto/descriptors.h"

namespace sightline::perfetto {

class Field;

class TrackEvents {
 public:
  TrackEvents(Context& context, Descriptors& descriptors) : context_(context), descriptors_(descriptors) {}

  // In Sightline's exports each flow is one arrow from its flow id to its terminating one, whatever their
  // times.
  void take_flows_as_arrows() { flow_phase_ = FlowPhase::kBegin; }
  void add(std::string_view message, std::optional<int64_t> packet_time, Sequence& sequence);

 private:
  struct Decoded {
    uint64_t type = 0;
    std::optional<uint64_t> track;
    std::optional<std::string_view> name;
    std::string category;
    std::string_view legacy;
    std::optional<int64_t> time;
    double value = 0;
    std::vector<FlowStep> flows;
    std::vector<uint64_t> counter_tracks;
    std::vector<uint64_t> counter_values;
    std::vector<uint64_t> double_counter_tracks;
    std::vector<uint64_t> double_counter_values;
  };

  void decode(const Field& field, Sequence& sequence, Decoded& event);
  void decode_argument(const Field& field, const Sequence& sequence);
  void decode_flows(const Field& field, Decoded& event) const;
  std::optional<int64_t> from_microseconds(std::optional<int64_t> microseconds);
  void add_extra_counters(const Decoded& event, Sequence& sequence);

  Context& context_;
  Descriptors& descriptors_;
  FlowPhase flow_phase_ = FlowPhase::kStep;
};

}  // namespace sightline::perfetto
