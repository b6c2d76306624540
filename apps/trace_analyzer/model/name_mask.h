#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace sightline::analyzer {

// A choice among a store's slices: for each NameId, whether it is in. Workers may hold on to it.
using NameMask = std::shared_ptr<const std::vector<uint8_t>>;

// A null mask lets everything through.
inline bool lets_through(const NameMask& mask, uint32_t name) {
  return !mask || (*mask)[name] != 0;
}

}  // namespace sightline::analyzer
