// The formats whose texels Sightline can read, as they lie in a buffer after a copy from an image.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace sightline {

enum class Aspect : uint8_t { kColour, kDepth, kStencil };

enum class NumberKind : uint8_t {
  kUnorm,
  // Stored like kUnorm, with colour already encoded for a display.
  kSrgb,
  kSnorm,
  kUint,
  kSint,
  kFloat,
  // Five bits of exponent and no sign.
  kPackedFloat,
  // Three mantissas under the exponent in the top five bits.
  kSharedExponent,
};

struct TexelFormat {
  // Bits of a little-endian texel.
  struct Field {
    uint8_t shift = 0;
    uint8_t bits = 0;
  };

  // A VkFormat.
  uint32_t id = 0;
  Aspect aspect = Aspect::kColour;
  std::string_view name;
  uint8_t bytes = 0;
  NumberKind kind = NumberKind::kUnorm;
  // Red, green, blue and alpha; depth and stencil are the first. Those that it lacks come last and have no
  // bits.
  std::array<Field, 4> fields{};

  uint32_t channels() const;
  bool is_integer() const { return kind == NumberKind::kUint || kind == NumberKind::kSint; }
  bool is_float() const { return kind >= NumberKind::kFloat; }
};

// Null if the format is unknown, or lacks the aspect.
const TexelFormat* find_texel_format(uint32_t format, Aspect aspect);
// Such as "R8G8B8A8_UNORM", or "format 1000156000" for an unknown one.
std::string format_name(uint32_t format);

}  // namespace sightline
