// The dynamic state and the bindings of one command buffer, as text, and what of them a reader has been told.
#pragma once

#include <bitset>
#include <map>

#include "capture/events/pipelines/command_text.h"
#include "layer/gpu/bound_shaders.h"
#include "layer/pipelines/pipeline_record.h"
#include "layer/pipelines/value_text.h"

namespace sightline::layer {

// Sets of command_text::Scope.
constexpr uint8_t kGraphicsScope = 2;
constexpr uint8_t kComputeScope = 4;
constexpr uint8_t kRayScope = 8;
constexpr uint8_t kAllScopes = kGraphicsScope | kComputeScope | kRayScope;

inline uint8_t scope_set_of(std::optional<BindPoint> point) {
  return point ? kGraphicsScope << static_cast<int>(*point) : 0;
}

struct StateCommand {
  const ValueType* arguments;
  std::string_view key;
  // A VkDynamicState, or -1 if no pipeline overrides it.
  int32_t dynamic_state;
  // Unless its arguments have a bind point or stages.
  uint8_t scopes;
};

class BoundState {
 public:
  // Returns the set of scopes that it changed.
  uint8_t set(const StateCommand& command, Value arguments, const ValueText& text);
  // Appends the lines that bring a reader up to date. They are repeated until they are confirmed.
  void write_changes(command_text::Scope scope, const PipelineRecord* pipeline, std::string& out);
  void confirm_changes(command_text::Scope scope);

 private:
  // What nearly all devices allow.
  static constexpr size_t kPushConstantWords = 64;

  struct Entry {
    std::string value;
    int32_t dynamic_state = -1;
    // The bound pipeline has its own value.
    bool is_overridden = false;
    std::string told;

    std::string_view shown() const { return is_overridden ? std::string_view() : value; }
  };
  struct ScopeState {
    std::map<std::string, Entry, std::less<>> entries;
    std::array<uint32_t, kPushConstantWords> constants{};
    std::bitset<kPushConstantWords> set_constants;
    bool has_more_constants = false;
    uint64_t pipeline = 0;
    bool has_changes = false;
  };

  static void push_constants(ScopeState& state, Value arguments);
  static void put(ScopeState& state, const std::string& key, std::string value, int32_t dynamic_state);

  std::array<ScopeState, command_text::kScopes> scopes_;
  bool is_new_to_reader_ = true;
};

}  // namespace sightline::layer
