#include "layer/pipelines/state_list.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "base/text.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostStateElements = 64;
constexpr size_t kMostProperties = 2048;

// The members that a dynamic state replaces, where their name is not the state's own.
constexpr std::pair<VkDynamicState, std::string_view> kReplacedMembers[] = {
    {VK_DYNAMIC_STATE_VIEWPORT, "pViewports"},
    {VK_DYNAMIC_STATE_SCISSOR, "pScissors"},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, "viewportCount pViewports"},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, "scissorCount pScissors"},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, "depthBiasConstantFactor depthBiasClamp depthBiasSlopeFactor"},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS, "minDepthBounds maxDepthBounds"},
    {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, "compareMask"},
    {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, "writeMask"},
    {VK_DYNAMIC_STATE_STENCIL_REFERENCE, "reference"},
    {VK_DYNAMIC_STATE_STENCIL_OP, "failOp passOp depthFailOp compareOp"},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, "topology"},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, "stride"},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_EXT, "lineStippleFactor lineStipplePattern"},
    {VK_DYNAMIC_STATE_SAMPLE_MASK_EXT, "pSampleMask"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, "blendEnable"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
     "srcColorBlendFactor dstColorBlendFactor colorBlendOp srcAlphaBlendFactor dstAlphaBlendFactor "
     "alphaBlendOp"}};

// They are shown in another form, or are not state.
bool is_left_out_of_chain(VkStructureType type) {
  return type == VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO ||
         type == VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO ||
         type == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO ||
         type == VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT;
}

// Only the shader knows its type.
std::string constant_text(std::span<const char> bytes) {
  std::string text;
  if (bytes.size() != sizeof(int32_t)) {
    append_words(bytes.first(std::min<size_t>(bytes.size(), 8)), text);
    return text;
  }
  int32_t integer = 0;
  std::memcpy(&integer, bytes.data(), sizeof integer);
  const auto real = std::bit_cast<float>(integer);
  return std::isnormal(real) ? concat(integer, ", or ", float_text(real), " as a float") : concat(integer);
}

}  // namespace

void StateList::add(std::string_view group, std::string_view name, std::string_view value) {
  if (properties_.size() < kMostProperties) {
    properties_.push_back({std::string(group), std::string(name), std::string(value)});
  } else if (properties_.size() == kMostProperties) {
    properties_.push_back({std::string(group), "…", "Further state is left out."});
  }
}

void StateList::add_value(std::string_view group, std::string_view name, std::string_view type,
                          const void* value) {
  add(group, name, ValueText(objects_, Pointer::kNone).text_of({&type_named(type), value}));
}

void StateList::add_struct(std::string_view group, std::string_view type, const void* info) {
  if (info == nullptr) return;
  add_fields(group, {&type_named(type), info}, Pointer::kUnchecked);
  add_chain(group, static_cast<const VkBaseInStructure*>(info)->pNext);
}

void StateList::add_chain(std::string_view group, const void* chain) {
  for (const auto* item = static_cast<const VkBaseInStructure*>(chain); item != nullptr; item = item->pNext) {
    const ValueType* type = type_of_pipeline_struct(item->sType);
    if (type != nullptr && !is_left_out_of_chain(item->sType))
      add_fields(group, {type, item}, Pointer::kNone);
  }
}

void StateList::add_fields(std::string_view group, Value value, Pointer followed) {
  ValueText text(objects_, followed);
  text.is_dynamic = [this](std::string_view field) { return dynamic_members_.contains(to_lower(field)); };
  text.list_fields(value, kMostStateElements, [&](std::string_view key, std::string_view shown, bool) {
    // Most of them are reserved.
    if (key != "flags" || shown != "0") add(group, key, shown);
  });
}

void StateList::add_dynamic_states(std::span<const VkDynamicState> states) {
  const ValueText text(objects_, Pointer::kNone);
  for (const VkDynamicState& state : states) {
    std::string name = text.text_of({&type_named("VkDynamicState"), &state});
    add("Dynamic state", name, "set by a command");
    std::erase(name, '_');
    dynamic_members_.insert(to_lower(name));
    for (const auto& [replacing, members] : kReplacedMembers) {
      if (replacing != state) continue;
      for (const std::string_view member : split(members, ' ')) dynamic_members_.insert(to_lower(member));
    }
  }
}

void StateList::add_specialization(std::string_view stage, const VkSpecializationInfo* info) {
  if (info == nullptr) return;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    if (entry.offset > info->dataSize || entry.size > info->dataSize - entry.offset) continue;
    add(concat("Specialization constants, ", stage), concat("constant ", entry.constantID),
        constant_text({static_cast<const char*>(info->pData) + entry.offset, entry.size}));
  }
}

}  // namespace sightline::layer
