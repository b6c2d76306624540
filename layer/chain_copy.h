#pragma once

#include <vulkan/vulkan_core.h>

#include <cstring>
#include <list>
#include <vector>

namespace sightline::layer {

// Changes a struct in a program's pNext chain, which is never written to, by copying the chain up to it.
class ChainCopy {
 public:
  // Gives 0 for a struct that it does not know.
  using SizeOf = size_t (*)(VkStructureType type);

  explicit ChainCopy(SizeOf size_of) : size_of_(size_of) {}
  ChainCopy(const ChainCopy&) = delete;

  // Returns the copy of `last`, to which `chain` now leads. Null, with nothing changed, if a struct of
  // unknown size is in the way.
  template <class Struct>
  Struct* copy_through(const void*& chain, const Struct* last) {
    VkBaseOutStructure head{};
    VkBaseOutStructure* tail = &head;
    for (const auto* item = static_cast<const VkBaseInStructure*>(chain);; item = item->pNext) {
      const size_t size = size_of_(item->sType);
      if (size == 0) return nullptr;
      void* copy = structs_.emplace_back((size + 7) / 8).data();
      std::memcpy(copy, item, size);
      tail = tail->pNext = static_cast<VkBaseOutStructure*>(copy);
      if (static_cast<const void*>(item) == last) break;
    }
    chain = head.pNext;
    return reinterpret_cast<Struct*>(tail);
  }

  // Puts a zeroed struct at the chain's head.
  template <class Struct>
  Struct* prepend(const void*& chain, VkStructureType type) {
    auto* added = reinterpret_cast<Struct*>(structs_.emplace_back((sizeof(Struct) + 7) / 8).data());
    *added = {type, const_cast<void*>(chain)};
    chain = added;
    return added;
  }

 private:
  SizeOf size_of_;
  std::list<std::vector<uint64_t>> structs_;
};

}  // namespace sightline::layer
