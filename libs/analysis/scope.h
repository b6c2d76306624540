#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "capture/store/store.h"

namespace sightline {

// The part of a capture that an analysis is about. By default, all of it.
struct Scope {
  // A slice is in range if some of its length is. One without length is if it lies inside or on an edge.
  std::optional<Interval> range;
  // In ascending order.
  std::optional<std::vector<TrackId>> tracks;
  // For each NameId, whether it is shown.
  std::shared_ptr<const std::vector<uint8_t>> names;

  bool shows_name(NameId name) const { return !names || (*names)[name] != 0; }
  bool operator==(const Scope&) const = default;
};

// The slices [first, last) of one row.
struct RowPart {
  const Row* slices = nullptr;
  TrackId track = 0;
  uint32_t row = 0;
  size_t first = 0;
  size_t last = 0;
};

// What is in range on the tracks that are shown, in the store's order. No part is empty.
std::vector<RowPart> rows_in_scope(const Store& store, const Scope& scope);
uint64_t count_slices(std::span<const RowPart> parts);

}  // namespace sightline
