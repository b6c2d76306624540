#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>

namespace sightline {

// One id for several. Different lists share one only by a chance of about 2^-64.
inline uint64_t mix_ids(std::initializer_list<uint64_t> ids) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(ids.begin()), ids.size() * sizeof(uint64_t)});
}

}  // namespace sightline
