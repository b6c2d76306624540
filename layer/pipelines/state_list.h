// Collects one pipeline's state as properties.
#pragma once

#include <set>

#include "capture/pipelines.wire.h"
#include "layer/pipelines/value_text.h"

namespace sightline::layer {

class StateList {
 public:
  StateList(const ObjectFacts& objects, std::vector<pipeline_meta::Property>& properties)
      : objects_(objects), properties_(properties) {}

  const ObjectFacts& objects() const { return objects_; }
  void add(std::string_view group, std::string_view name, std::string_view value);
  void add_value(std::string_view group, std::string_view name, std::string_view type, const void* value);
  // Its members and its chain, unless it is null. The caller has made sure that Vulkan does not ignore it.
  void add_struct(std::string_view group, std::string_view type, const void* info);
  // Follows no pointers but pNext.
  void add_chain(std::string_view group, const void* chain);
  // Before the structs whose members they replace.
  void add_dynamic_states(std::span<const VkDynamicState> states);
  void add_specialization(std::string_view stage, const VkSpecializationInfo* info);

 private:
  void add_fields(std::string_view group, Value value, Pointer followed);

  const ObjectFacts& objects_;
  std::vector<pipeline_meta::Property>& properties_;
  // In lower case.
  std::set<std::string> dynamic_members_;
};

}  // namespace sightline::layer
