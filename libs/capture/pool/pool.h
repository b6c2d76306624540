// The memory between the program's threads and the capture file: a fixed number of blocks in a file mapping.
//
// A block has one producer, which appends and publishes with a release store of `committed`. One consumer,
// the Drain, writes blocks out and frees them. The pool holds no pointers and the owner keeps its file
// locked, so when the owner dies another process can tell, and can finish the Drain's work.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/os/file.h"
#include "capture/encoder.h"

namespace sightline {

constexpr size_t kBlockSize = size_t{64} << 10;
// Enough of a capture to hold its stream's id or its process's.
constexpr size_t kOpeningSize = 256;
constexpr std::string_view kPoolSuffix = ".pool";

enum class BlockState : uint32_t { kFree, kClaimed, kFilling, kSealed };

// kCalls holds an array of Call; the others hold entries.
enum class BlockKind : uint32_t { kMetadata, kDeviceEvents, kCalls, kPlatformEvents };

enum class EntryType : uint32_t { kMetadata, kMark, kZone, kEvent };

// Followed by `size` bytes, then padding to 8. A zone's name follows its Zone; event_entry.h has an event's
// form.
struct EntryHeader {
  EntryType type;
  uint32_t size;

  size_t stride() const { return (sizeof(EntryHeader) + size + 7) & ~size_t{7}; }
};

// Two cache lines, so that neither a neighbour nor the prefetcher contends for `committed`.
struct alignas(128) BlockHeader {
  std::atomic<BlockState> state;
  std::atomic<uint32_t> committed;
  BlockKind kind;
  uint32_t thread;
  uint64_t sequence;
  char thread_name[16];
  // Bytes known to be in the file. `staged` takes over once the output has reached `staged_file_size`.
  std::atomic<uint32_t> drained;
  std::atomic<uint32_t> staged;
  std::atomic<uint64_t> staged_file_size;
};

// Bytes that are replaced whole, even if the writer dies halfway.
template <size_t capacity>
struct StableBytes {
  std::atomic<uint32_t> current;
  uint32_t sizes[2];
  char copies[2][capacity];

  bool store(std::string_view bytes) {
    if (bytes.size() > capacity) return false;
    const uint32_t spare = ~current.load() & 1;
    sizes[spare] = static_cast<uint32_t>(bytes.copy(copies[spare], capacity));
    current = spare;
    return true;
  }
  std::string_view load() const {
    const uint32_t index = current & 1;
    return {copies[index], std::min<size_t>(sizes[index], capacity)};
  }
};

struct PoolHeader {
  uint64_t magic;
  uint32_t block_count;
  std::atomic<uint32_t> free_blocks;
  std::atomic<uint64_t> next_sequence;

  std::atomic<uint64_t> lost_events;
  // Those of them that the file tells of.
  std::atomic<uint64_t> reported_lost_events;
  std::atomic<uint64_t> gap_begin;
  std::atomic<uint64_t> gap_end;

  // The capture being written, while `output_open` is set.
  std::atomic<uint32_t> output_open;
  OutputFormat format;
  uint64_t stream;
  uint64_t start_ticks;
  uint64_t file_identity;
  std::atomic<uint64_t> file_size;
  StableBytes<4096> path;
  // The file's first bytes. A new file can get the path and the identity of one that was removed.
  StableBytes<kOpeningSize> opening;
  // Encoded Metadata: what an encoder has to know to carry on in the middle of a stream.
  StableBytes<size_t{64} << 10> functions;
  StableBytes<size_t{32} << 10> context;
};

struct SurvivingMemory {
  // Locked. Absent where the memory is private, and so dies with the process.
  std::optional<os::File> file;
  os::Mapping mapping;
  size_t blocks;
};

// A new file in the directory, with as many of the wanted blocks as there is room for; else private memory.
Result<SurvivingMemory> map_surviving_memory(const std::string& directory, std::string_view suffix,
                                             size_t wanted_blocks, size_t fewest_blocks,
                                             size_t (*size_of)(size_t blocks));

class Pool {
 public:
  // Shrinks where the directory has little room, and falls back to private memory where it has none.
  static Result<Pool> create(const std::string& directory, size_t size);
  // Nothing while the owner lives, or if the file is no pool of this version.
  static std::optional<Pool> open_abandoned(const std::string& path);
  static bool is_in_use(const std::string& path);

  bool survives_crash() const { return file_.has_value(); }
  // The mapping stays usable.
  void remove_file();

  PoolHeader& header() const { return *reinterpret_cast<PoolHeader*>(mapping_.data()); }
  std::span<BlockHeader> blocks() const { return blocks_; }
  char* data_of(const BlockHeader& block) const { return data_ + (&block - blocks_.data()) * kBlockSize; }

  // Lock-free. Null if the pool is full; the last blocks are kept for the kinds that others depend on.
  BlockHeader* acquire(BlockKind kind, uint32_t thread = 0, std::string_view thread_name = {}) const;
  bool has_room_for(BlockKind kind) const;
  static void seal(BlockHeader& block) { block.state.store(BlockState::kSealed, std::memory_order_release); }
  void release(BlockHeader& block) const;
  void count_lost(uint64_t events, uint64_t ticks) const;

 private:
  Pool(std::optional<os::File> file, os::Mapping mapping, uint32_t block_count);

  std::optional<os::File> file_;
  os::Mapping mapping_;
  std::span<BlockHeader> blocks_;
  char* data_;
};

// Appends entries to a chain of blocks. Callers serialize access.
class Journal {
 public:
  explicit Journal(BlockKind kind) : kind_(kind) {}

  // False if the pool is full or the entry is larger than a block.
  bool append(const Pool& pool, EntryType type, std::string_view fixed, std::string_view text = {});
  // Seals the block, which the pool then takes back.
  void close();

 private:
  BlockKind kind_;
  BlockHeader* block_ = nullptr;
  uint32_t used_ = 0;
};

template <class Record>
std::string_view bytes_of(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

}  // namespace sightline
