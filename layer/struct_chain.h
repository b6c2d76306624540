#pragma once

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace sightline::layer {

template <class Struct>
const Struct* find_in_chain(const void* chain, VkStructureType type) {
  const auto* item = static_cast<const VkBaseInStructure*>(chain);
  while (item != nullptr && item->sType != type) item = item->pNext;
  return reinterpret_cast<const Struct*>(item);
}

// The loader owns these structs, and expects each layer to advance the link in them.
template <class LoaderInfo>
LoaderInfo* find_loader_info(const void* chain, VkStructureType type, VkLayerFunction function) {
  const auto* info = find_in_chain<LoaderInfo>(chain, type);
  while (info != nullptr && info->function != function) info = find_in_chain<LoaderInfo>(info->pNext, type);
  return const_cast<LoaderInfo*>(info);
}

inline bool lists_extension(std::span<const char* const> names, std::string_view wanted) {
  return std::find(names.begin(), names.end(), wanted) != names.end();
}

}  // namespace sightline::layer
