#pragma once

#include <cstdint>
#include <optional>

namespace sightline::os {

// The ASCII symbol that a key gives without Shift, in the first layout that has one. Qt reports only the
// shifted symbol. Nothing where the window system cannot be asked.
std::optional<char> unshifted_symbol(uint32_t scan_code);

}  // namespace sightline::os
