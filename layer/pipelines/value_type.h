// The layout of Vulkan's types, in tables that scripts/generate_command_tables.py makes from vk.xml.
#pragma once

#include <vulkan/vulkan_core.h>

#include <span>
#include <string_view>

namespace sightline::layer {

enum class ValueKind : uint8_t {
  kUnsigned,
  kSigned,
  kFloat,
  kBool,
  kHex,
  kEnum,
  kFlags,
  kHandle,
  kClearValue,
  kStruct
};

// From the safest to follow to the least safe. Vulkan lets an unchecked pointer dangle where it is ignored.
enum class Pointer : uint8_t { kNone, kValid, kUnchecked };

struct Constant {
  uint64_t value;
  const char* name;
};

struct ValueType;

struct Field {
  static constexpr uint16_t kNowhere = UINT16_MAX;

  const char* name = nullptr;
  const ValueType* type = nullptr;
  uint16_t offset = 0;
  // Of an array of fixed size.
  uint16_t length = 0;
  // Where the fields with its count and its stride are.
  uint16_t count_offset = kNowhere;
  uint8_t count_size = 0;
  uint16_t stride_offset = kNowhere;
  Pointer pointer = Pointer::kNone;
  bool is_count = false;

  bool is_array() const { return length != 0 || count_offset != kNowhere; }
};

struct ValueType {
  const char* name = nullptr;
  ValueKind kind = ValueKind::kUnsigned;
  uint16_t size = 0;
  std::span<const Constant> constants;
  std::span<const Field> fields;
  VkObjectType object_type = VK_OBJECT_TYPE_UNKNOWN;
};

// Only for those in the generator's NAMED_TYPES.
const ValueType& type_named(std::string_view name);
// For a struct in a chain of a pipeline's create info. Null if these headers do not know it.
const ValueType* type_of_pipeline_struct(VkStructureType type);

}  // namespace sightline::layer
