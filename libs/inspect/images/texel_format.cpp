#include "inspect/images/texel_format.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "base/text.h"

namespace sightline {
namespace {

using Fields = std::array<TexelFormat::Field, 4>;

constexpr Fields fields_in_order(int channels, int bits) {
  Fields fields{};
  for (int i = 0; i < channels; ++i) fields[i] = {static_cast<uint8_t>(i * bits), static_cast<uint8_t>(bits)};
  return fields;
}

constexpr Fields kBgra8{{{16, 8}, {8, 8}, {0, 8}, {24, 8}}};
constexpr Fields kBgr8{{{16, 8}, {8, 8}, {0, 8}}};
constexpr Fields kAbgr10{{{0, 10}, {10, 10}, {20, 10}, {30, 2}}};
constexpr Fields kArgb10{{{20, 10}, {10, 10}, {0, 10}, {30, 2}}};

#define TEXELS(name, aspect, bytes, kind, ...) \
  { VK_FORMAT_##name, Aspect::aspect, #name, bytes, NumberKind::kind, __VA_ARGS__ }
#define PACKED(name, bytes, kind, ...) TEXELS(name, kColour, bytes, kind, __VA_ARGS__)
#define PLAIN(name, channels, bits, kind) \
  PACKED(name, (channels) * (bits) / 8, kind, fields_in_order(channels, bits))
#define INTEGERS(stem, channels, bits) \
  PLAIN(stem##_UINT, channels, bits, kUint), PLAIN(stem##_SINT, channels, bits, kSint)
#define NORMALIZED(stem, channels, bits) \
  PLAIN(stem##_UNORM, channels, bits, kUnorm), PLAIN(stem##_SNORM, channels, bits, kSnorm)
#define OF_8_BITS(stem, channels) \
  NORMALIZED(stem, channels, 8), INTEGERS(stem, channels, 8), PLAIN(stem##_SRGB, channels, 8, kSrgb)
#define OF_16_BITS(stem, channels) \
  NORMALIZED(stem, channels, 16), INTEGERS(stem, channels, 16), PLAIN(stem##_SFLOAT, channels, 16, kFloat)
#define OF_32_BITS(stem, channels) INTEGERS(stem, channels, 32), PLAIN(stem##_SFLOAT, channels, 32, kFloat)
#define DEPTH(name, bytes, bits, kind) TEXELS(name, kDepth, bytes, kind, fields_in_order(1, bits))
#define STENCIL(name) TEXELS(name, kStencil, 1, kUint, fields_in_order(1, 8))

constexpr TexelFormat kTexelFormats[] = {
    OF_8_BITS(R8, 1),
    OF_8_BITS(R8G8, 2),
    OF_8_BITS(R8G8B8, 3),
    OF_8_BITS(R8G8B8A8, 4),
    OF_16_BITS(R16, 1),
    OF_16_BITS(R16G16, 2),
    OF_16_BITS(R16G16B16, 3),
    OF_16_BITS(R16G16B16A16, 4),
    OF_32_BITS(R32, 1),
    OF_32_BITS(R32G32, 2),
    OF_32_BITS(R32G32B32, 3),
    OF_32_BITS(R32G32B32A32, 4),
    PACKED(B8G8R8_UNORM, 3, kUnorm, kBgr8),
    PACKED(B8G8R8_SRGB, 3, kSrgb, kBgr8),
    PACKED(B8G8R8A8_UNORM, 4, kUnorm, kBgra8),
    PACKED(B8G8R8A8_SNORM, 4, kSnorm, kBgra8),
    PACKED(B8G8R8A8_UINT, 4, kUint, kBgra8),
    PACKED(B8G8R8A8_SINT, 4, kSint, kBgra8),
    PACKED(B8G8R8A8_SRGB, 4, kSrgb, kBgra8),
    PLAIN(A8B8G8R8_UNORM_PACK32, 4, 8, kUnorm),
    PLAIN(A8B8G8R8_SNORM_PACK32, 4, 8, kSnorm),
    PLAIN(A8B8G8R8_UINT_PACK32, 4, 8, kUint),
    PLAIN(A8B8G8R8_SINT_PACK32, 4, 8, kSint),
    PLAIN(A8B8G8R8_SRGB_PACK32, 4, 8, kSrgb),
    PACKED(A2B10G10R10_UNORM_PACK32, 4, kUnorm, kAbgr10),
    PACKED(A2B10G10R10_UINT_PACK32, 4, kUint, kAbgr10),
    PACKED(A2R10G10B10_UNORM_PACK32, 4, kUnorm, kArgb10),
    PACKED(A2R10G10B10_UINT_PACK32, 4, kUint, kArgb10),
    PACKED(B10G11R11_UFLOAT_PACK32, 4, kPackedFloat, {{{0, 11}, {11, 11}, {22, 10}}}),
    PACKED(E5B9G9R9_UFLOAT_PACK32, 4, kSharedExponent, fields_in_order(3, 9)),
    PACKED(R5G6B5_UNORM_PACK16, 2, kUnorm, {{{11, 5}, {5, 6}, {0, 5}}}),
    PACKED(B5G6R5_UNORM_PACK16, 2, kUnorm, {{{0, 5}, {5, 6}, {11, 5}}}),
    PACKED(A1R5G5B5_UNORM_PACK16, 2, kUnorm, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}),
    PACKED(R5G5B5A1_UNORM_PACK16, 2, kUnorm, {{{11, 5}, {6, 5}, {1, 5}, {0, 1}}}),
    PACKED(B5G5R5A1_UNORM_PACK16, 2, kUnorm, {{{1, 5}, {6, 5}, {11, 5}, {0, 1}}}),
    DEPTH(D16_UNORM, 2, 16, kUnorm),
    DEPTH(X8_D24_UNORM_PACK32, 4, 24, kUnorm),
    DEPTH(D32_SFLOAT, 4, 32, kFloat),
    DEPTH(D16_UNORM_S8_UINT, 2, 16, kUnorm),
    DEPTH(D24_UNORM_S8_UINT, 4, 24, kUnorm),
    DEPTH(D32_SFLOAT_S8_UINT, 4, 32, kFloat),
    STENCIL(S8_UINT),
    STENCIL(D16_UNORM_S8_UINT),
    STENCIL(D24_UNORM_S8_UINT),
    STENCIL(D32_SFLOAT_S8_UINT),
};

#undef STENCIL
#undef DEPTH
#undef OF_32_BITS
#undef OF_16_BITS
#undef OF_8_BITS
#undef NORMALIZED
#undef INTEGERS
#undef PLAIN
#undef PACKED
#undef TEXELS

}  // namespace

uint32_t TexelFormat::channels() const {
  return static_cast<uint32_t>(
      std::count_if(fields.begin(), fields.end(), [](const Field& field) { return field.bits != 0; }));
}

const TexelFormat* find_texel_format(uint32_t format, Aspect aspect) {
  for (const TexelFormat& known : kTexelFormats) {
    if (known.id == format && known.aspect == aspect) return &known;
  }
  return nullptr;
}

std::string format_name(uint32_t format) {
  for (const TexelFormat& known : kTexelFormats) {
    if (known.id == format) return std::string(known.name);
  }
  return concat("format ", format);
}

}  // namespace sightline
