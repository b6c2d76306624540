#include "capture/format/sltrace_reader.h"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "base/text.h"
#include "capture/format/chunk.h"
#include "capture/format/event_codec.h"
#include "capture/timeline/interpreter.h"

namespace sightline {
namespace {

constexpr size_t kChunksPerTask = 32;

struct DecodedChunk {
  const Chunk* chunk = nullptr;
  bool sound = false;
  meta::Metadata metadata;
  ThreadCalls calls;
  std::vector<Mark> marks;
  std::vector<StoredZone> zones;
};

std::vector<DecodedChunk> decode_chunks(std::span<const Chunk> chunks) {
  std::vector<DecodedChunk> results(chunks.size());
  for (size_t i = 0; i < chunks.size(); ++i) {
    const Chunk& chunk = chunks[i];
    DecodedChunk& out = results[i];
    out.chunk = &chunk;
    out.sound = chunk.type == ChunkType::kMetadata ? meta::decode(chunk.payload, out.metadata)
                : chunk.type == ChunkType::kCalls  ? decode_calls(chunk.payload, out.calls)
                : chunk.type == ChunkType::kMarks  ? decode_marks(chunk.payload, out.marks)
                                                   : decode_zones(chunk.payload, out.zones);
  }
  return results;
}

// The interpreter wants all clock samples before any mark, and all marks before any zone.
std::optional<int> reading_order(ChunkType type) {
  switch (type) {
    case ChunkType::kMetadata:
      return 0;
    case ChunkType::kMarks:
      return 1;
    case ChunkType::kCalls:
    case ChunkType::kZones:
      return 2;
  }
  return std::nullopt;
}

class Stream {
 public:
  explicit Stream(TimelineSink& sink) : interpreter_(sink, Interpreter::Source::kWholeFile) {}

  void add(DecodedChunk& decoded) {
    switch (decoded.chunk->type) {
      case ChunkType::kMetadata:
        for (meta::Name& name : decoded.metadata.names) names_[name.id] = std::move(name.text);
        return interpreter_.add_metadata(decoded.metadata);
      case ChunkType::kCalls:
        return interpreter_.add_calls(decoded.calls.thread, decoded.calls.thread_name, decoded.calls.calls);
      case ChunkType::kMarks:
        return interpreter_.add_marks(decoded.marks);
      case ChunkType::kZones:
        zones_.clear();
        for (const auto& [zone, name] : decoded.zones) zones_.push_back({zone, text_of(name)});
        return interpreter_.add_zones(zones_);
    }
  }

  void finish() { interpreter_.finish(); }

 private:
  std::string_view text_of(uint32_t name) const {
    if (name == 0) return {};
    const auto found = names_.find(name);
    return found != names_.end() ? std::string_view(found->second) : "(name lost)";
  }

  Interpreter interpreter_;
  std::unordered_map<uint32_t, std::string> names_;
  std::vector<NamedZone> zones_;
};

}  // namespace

Status read_sltrace(std::string_view bytes, TimelineSink& sink, Progress& progress) {
  auto index = index_chunks(bytes);
  if (!index) return index.error();
  std::vector<Chunk>& chunks = index->chunks;
  const size_t unknown = std::erase_if(chunks, [](const Chunk& chunk) { return !reading_order(chunk.type); });
  std::stable_sort(chunks.begin(), chunks.end(), [](const Chunk& a, const Chunk& b) {
    return reading_order(a.type) < reading_order(b.type);
  });

  // Workers decode a few tasks ahead, while this thread interprets them in order.
  const size_t tasks_ahead = std::clamp<size_t>(std::thread::hardware_concurrency(), 2, 8);
  std::deque<std::future<std::vector<DecodedChunk>>> tasks;
  std::deque<Stream> streams;
  std::unordered_map<uint64_t, Stream*> streams_by_id;
  uint64_t damaged = index->damaged_stretches;
  for (size_t next = 0; next < chunks.size() || !tasks.empty(); tasks.pop_front()) {
    if (progress.cancelled) return Error{"cancelled"};
    while (next < chunks.size() && tasks.size() < tasks_ahead) {
      const auto part = std::span(chunks).subspan(next, std::min(kChunksPerTask, chunks.size() - next));
      tasks.push_back(std::async(std::launch::async | std::launch::deferred, decode_chunks, part));
      next += part.size();
    }
    for (DecodedChunk& decoded : tasks.front().get()) {
      if (!decoded.sound) {
        ++damaged;
        continue;
      }
      Stream*& stream = streams_by_id[decoded.chunk->stream];
      if (stream == nullptr) stream = &streams.emplace_back(sink);
      stream->add(decoded);
    }
    progress.fraction = static_cast<double>(next) / static_cast<double>(chunks.size());
  }
  for (Stream& stream : streams) stream.finish();

  if (damaged != 0)
    sink.add_warning(concat("The file is damaged: skipped ", count_of(damaged, "chunk"), "."));
  if (unknown != 0) {
    sink.add_warning(
        concat("Skipped ", count_of(unknown, "chunk"), " that only a newer Sightline can read."));
  }
  if (index->ends_inside_chunk || index->chunks.size() + damaged + unknown == 0) {
    sink.add_warning("The file is cut short; it was read up to its last whole chunk.");
  }
  return {};
}

}  // namespace sightline
