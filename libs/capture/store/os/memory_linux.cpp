#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "capture/store/os/memory.h"

namespace sightline::os {
namespace {

constexpr size_t kSmallestMapping = size_t{1} << 20;
// Huge pages save most of the cost of page faults, but the last one is half empty.
constexpr size_t kSmallestHugeMapping = size_t{16} << 20;

void* mapped_or_null(void* result) {
  return result == MAP_FAILED ? nullptr : result;
}

}  // namespace

ResizableMemory::~ResizableMemory() {
  if (size_ >= kSmallestMapping) {
    munmap(data_, size_);
  } else {
    std::free(data_);
  }
}

void ResizableMemory::resize(size_t size) {
  if (size == size_) return;
  const bool maps = size >= kSmallestMapping;
  if (size != 0 && maps == (size_ >= kSmallestMapping)) {
    void* moved =
        maps ? mapped_or_null(mremap(data_, size_, size, MREMAP_MAYMOVE)) : std::realloc(data_, size);
    if (moved == nullptr) throw std::bad_alloc();
    data_ = moved;
    size_ = size;
  } else {
    ResizableMemory other;
    if (size != 0) {
      other.data_ = maps ? mapped_or_null(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))
                         : std::malloc(size);
      if (other.data_ == nullptr) throw std::bad_alloc();
      other.size_ = size;
      if (size_ != 0) std::memcpy(other.data_, data_, std::min(size, size_));
    }
    *this = std::move(other);
  }
  if (size >= kSmallestHugeMapping) madvise(data_, size_, MADV_HUGEPAGE);
}

void release_file_pages(std::string_view mapped) {
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  const auto address = reinterpret_cast<uintptr_t>(mapped.data());
  const uintptr_t begin = (address + page - 1) / page * page;
  const uintptr_t end = (address + mapped.size()) / page * page;
  if (begin < end) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_DONTNEED);
}

uint64_t installed_memory() {
  struct sysinfo info {};
  if (sysinfo(&info) != 0) return UINT64_MAX;
  return (uint64_t{info.totalram} + info.totalswap) * info.mem_unit;
}

}  // namespace sightline::os
