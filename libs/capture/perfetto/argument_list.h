// Gathers the arguments of one event. Nested values get keys such as "rect.size[0]".
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capture/perfetto/sequence.h"
#include "capture/store/store_builder.h"

namespace sightline::perfetto {

class ArgumentList {
 public:
  static constexpr int kNestingLimit = 64;

  // For counting what is skipped.
  explicit ArgumentList(StoreBuilder& builder) : builder_(builder) {}

  void clear();
  std::span<const Argument> all() const { return arguments_; }

  // Keeps views of both.
  void add(std::string_view key, ArgumentValue value) { arguments_.push_back({key, value}); }
  void add_unsigned(std::string_view key, uint64_t value);
  void add_address(std::string_view key, uint64_t value);
  void add_annotation(std::string_view annotation, const Sequence& sequence);
  void add_source_location(std::string_view key, std::string_view location);
  // The view is valid until clear().
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

 private:
  void add_value(std::string_view key, std::string_view annotation, const Sequence& sequence, int depth);
  void add_nested(std::string_view key, std::string_view value, int depth);
  bool is_within_limits(std::string_view key, int depth);

  StoreBuilder& builder_;
  std::vector<Argument> arguments_;
  std::deque<std::string> texts_;
};

}  // namespace sightline::perfetto
