// One device's memory objects, the buffers and images in them, and their debug names. Callers serialize
// access.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

namespace sightline::layer {

class AllocationBook {
 public:
  enum class Kind : uint8_t { kMemory, kBuffer, kImage };
  static constexpr size_t kListed = 16;

  // Objects that agree in all of this are listed once, with their count.
  struct Entry {
    uint64_t bytes = 0;
    std::string name;
    Kind kind = Kind::kMemory;
    uint32_t heap = 0;

    bool operator<(const Entry& other) const;
  };

  class Listener {
   public:
    // Asked only of a buffer or image that is bound and named.
    virtual uint64_t size_of(Kind kind, uint64_t handle) = 0;
    // Memory goes by its own name, or else by that of the first named object in it.
    virtual void memory_named(uint32_t number, std::string_view name) = 0;
    virtual void became_large(const Entry& entry, uint32_t count) = 0;

   protected:
    ~Listener() = default;
  };

  explicit AllocationBook(Listener& listener) : listener_(listener) {}

  void add_memory(uint64_t handle, uint32_t number, uint32_t heap, uint64_t bytes);
  void bind(Kind kind, uint64_t handle, uint64_t memory);
  // An empty name takes the old one away.
  void set_name(Kind kind, uint64_t handle, std::string_view name);
  void remove(Kind kind, uint64_t handle);

  // The kListed largest, in order.
  void for_each_large(const std::function<void(const Entry&, uint32_t count)>& visit) const;

 private:
  struct Object {
    Entry entry;
    // Of the allocation that it is or is bound to, or 0.
    uint32_t number = 0;
    uint64_t memory = 0;
    bool is_listed = false;
    // For memory: it has been given its own name or an object's.
    bool has_title = false;
  };

  std::unordered_map<uint64_t, Object>& objects_of(Kind kind) { return objects_[static_cast<size_t>(kind)]; }
  void list(Kind kind, uint64_t handle, Object& object);
  void unlist(Object& object);

  Listener& listener_;
  std::unordered_map<uint64_t, Object> objects_[3];
  std::map<Entry, uint32_t> named_;
};

}  // namespace sightline::layer
