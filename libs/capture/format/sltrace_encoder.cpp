#include "capture/format/sltrace_encoder.h"

#include <utility>

#include "capture/format/chunk.h"

namespace sightline {
namespace {

// A program that puts a counter into its labels never repeats a name. Past this size the table starts
// again, and a name that does return gets a new id.
constexpr size_t kMostNameBytes = size_t{1} << 20;
constexpr size_t kBytesPerNameEntry = 80;

// Clear of the ids that the stream's first encoder used.
constexpr uint32_t kFirstContinuingNameId = uint32_t{1} << 31;

}  // namespace

SltraceEncoder::SltraceEncoder(uint64_t stream, bool continuing)
    : stream_(stream),
      out_(continuing ? "" : file_header()),
      next_name_id_(continuing ? kFirstContinuingNameId : 1) {}

void SltraceEncoder::add_metadata(const meta::Metadata& metadata) {
  for (const meta::Function& function : metadata.functions) {
    if (function.id > UINT16_MAX) continue;
    if (function.id >= unwritten_functions_.size()) unwritten_functions_.resize(function.id + 1);
    unwritten_functions_[function.id] = function;
  }
  meta::Metadata rest = metadata;
  rest.functions.clear();
  write_metadata(rest);
}

void SltraceEncoder::add_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls) {
  for (const Call& call : calls) use_function(call.function);
  write_definitions();
  ChunkFrame frame(out_);
  encode_calls(thread, thread_name, calls, out_);
  frame.finish(ChunkType::kCalls, stream_);
}

void SltraceEncoder::add_marks(std::span<const Mark> marks) {
  ChunkFrame frame(out_);
  encode_marks(marks, out_);
  frame.finish(ChunkType::kMarks, stream_);
}

void SltraceEncoder::add_zones(std::span<const NamedZone> zones) {
  stored_zones_.clear();
  for (const auto& [zone, name] : zones) {
    if (zone.kind == ZoneKind::kCommand) use_function(zone.function);
    stored_zones_.push_back({zone, name.empty() ? 0 : use_name(name)});
  }
  write_definitions();
  ChunkFrame frame(out_);
  encode_zones(stored_zones_, out_);
  frame.finish(ChunkType::kZones, stream_);
}

void SltraceEncoder::use_function(uint16_t id) {
  if (id >= unwritten_functions_.size() || unwritten_functions_[id].name.empty()) return;
  definitions_.functions.push_back(std::exchange(unwritten_functions_[id], {}));
}

uint32_t SltraceEncoder::use_name(std::string_view text) {
  if (const auto known = name_ids_.find(text); known != name_ids_.end()) return known->second;
  if (name_bytes_ > kMostNameBytes) {
    name_ids_.clear();
    name_bytes_ = 0;
  }
  name_bytes_ += text.size() + kBytesPerNameEntry;
  name_ids_.emplace(text, next_name_id_);
  definitions_.names.push_back({next_name_id_, std::string(text)});
  return next_name_id_++;
}

void SltraceEncoder::write_definitions() {
  if (definitions_.functions.empty() && definitions_.names.empty()) return;
  write_metadata(std::exchange(definitions_, {}));
}

void SltraceEncoder::write_metadata(const meta::Metadata& metadata) {
  const std::string payload = meta::encode(metadata);
  if (payload.empty()) return;
  ChunkFrame frame(out_);
  out_ += payload;
  frame.finish(ChunkType::kMetadata, stream_);
}

}  // namespace sightline
