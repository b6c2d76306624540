#include "capture/pool/drain.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/os/process.h"
#include "base/text.h"
#include "capture/format/sltrace_encoder.h"
#include "capture/pool/event_entry.h"
#include "capture/timeline/json_encoder.h"

namespace sightline {
namespace {

// Large enough to keep system calls rare, small enough to free blocks soon.
constexpr size_t kBytesPerWrite = size_t{128} << 10;

// Far more than one write. A file that grew by this much was added to by someone else.
constexpr uint64_t kLargestUncommitted = uint64_t{8} << 20;

std::unique_ptr<Encoder> make_encoder(OutputFormat format, uint64_t stream, bool continuing) {
  if (format == OutputFormat::kChromeJson) return make_json_encoder(continuing);
  return std::make_unique<SltraceEncoder>(stream, continuing);
}

template <class Item>
void keep_latest(std::vector<Item>& kept, const std::vector<Item>& added, size_t most) {
  kept.insert(kept.end(), added.begin(), added.end());
  if (kept.size() > most) kept.erase(kept.begin(), kept.end() - static_cast<ptrdiff_t>(most));
}

}  // namespace

OutputFormat format_for_path(std::string_view path) {
  return to_lower(path).ends_with(".json") ? OutputFormat::kChromeJson : OutputFormat::kSltrace;
}

Drain::Drain(os::File file, std::optional<OutputFormat> format, const meta::Metadata& functions,
             uint64_t start_ticks, ClockReader read_clock)
    : file_(std::move(file)),
      path_(file_->path()),
      file_identity_(file_->identity()),
      format_(format.value_or(format_for_path(path_))),
      stream_(os::random_id()),
      start_ticks_(start_ticks),
      read_clock_(std::move(read_clock)),
      encoder_(make_encoder(format_, stream_, false)),
      functions_(meta::encode(functions)) {
  encoder_->add_metadata(functions);
}

bool Drain::was_writing(const Pool& pool, const os::File& file) {
  const PoolHeader& header = pool.header();
  if (file.identity() != header.file_identity || file.size() < header.file_size ||
      file.size() - header.file_size > kLargestUncommitted) {
    return false;
  }
  const auto mapping = os::Mapping::read_only(file);
  if (!mapping) return false;
  const std::string_view opening = header.opening.load();
  if (opening.empty()) return mapping->size() == 0;
  return opening.starts_with(mapping->bytes().substr(0, opening.size()));
}

Result<Drain> Drain::take_over(const Pool& pool, os::File file) {
  const PoolHeader& header = pool.header();
  Drain drain;
  drain.pool_ = &pool;
  drain.path_ = file.path();
  drain.file_size_ = header.file_size;
  drain.format_ = header.format;
  drain.start_ticks_ = header.start_ticks;
  if (Status cut = file.truncate(drain.file_size_); !cut) return cut.error();
  drain.file_ = std::move(file);
  drain.encoder_ = make_encoder(header.format, header.stream, drain.file_size_ != 0);
  // JSON holds differences between totals, so a new encoder must not tell of the old losses again.
  if (header.format == OutputFormat::kChromeJson) {
    drain.lost_events_ = drain.losses_before_encoder_ = header.reported_lost_events;
  }
  for (const std::string_view bytes : {header.functions.load(), header.context.load()}) {
    if (meta::Metadata metadata; meta::decode(bytes, metadata)) drain.encoder_->add_metadata(metadata);
  }
  for (BlockHeader& block : pool.blocks()) {
    if (block.staged_file_size <= drain.file_size_) {
      block.drained = std::max(block.drained.load(), block.staged.load());
    }
    // What was cut off must not count as written once the file has grown again.
    block.staged = 0;
  }
  return drain;
}

void Drain::attach(const Pool& pool) {
  pool_ = &pool;
  for (BlockHeader& block : pool.blocks()) {
    const BlockState state = block.state;
    if (state == BlockState::kSealed) {
      pool.release(block);
    } else if (state == BlockState::kFilling) {
      block.drained = block.committed.load();
    }
  }
  PoolHeader& header = pool.header();
  header.lost_events = lost_events_;
  header.reported_lost_events = lost_events_;
  header.gap_begin = 0;
  header.format = format_;
  header.stream = stream_;
  header.start_ticks = start_ticks_;
  header.file_identity = file_identity_;
  header.file_size = file_size_;
  header.opening.store(opening_);
  header.functions.store(functions_);
  header.context.store(meta::encode(context_));
  header.output_open = header.path.store(path_) ? 1 : 0;
}

void Drain::detach() {
  if (pool_ != nullptr) pool_->header().output_open = 0;
  pool_ = nullptr;
  file_.reset();
}

Status Drain::reopen() {
  auto file = os::File::open(path_, os::File::Access::kUpdate);
  if (!file) return file.error();
  // Another process can have rewritten it in place while it was unlocked.
  const bool unchanged =
      file->identity() == file_identity_ && file->size() == file_size_ + encoder_->trailer().size();
  if (!unchanged || !file->try_lock()) {
    return Error{concat("Cannot carry on with ", path_, ": another process has replaced it.")};
  }
  file_ = std::move(*file);
  return {};
}

// Blocks that began after `horizon` wait for the next pass: their predecessor may have been seen unfinished.
void Drain::collect(Scope scope, bool metadata, std::vector<Work>& work) const {
  const uint64_t horizon = pool_->header().next_sequence;
  for (BlockHeader& block : pool_->blocks()) {
    const BlockState state = block.state;
    if (state != BlockState::kSealed && state != BlockState::kFilling) continue;
    if ((block.kind == BlockKind::kMetadata) != metadata || block.sequence >= horizon) continue;
    const bool sealed = state == BlockState::kSealed;
    const uint32_t end = std::min<uint32_t>(block.committed.load(std::memory_order_acquire), kBlockSize);
    if (sealed || (scope == Scope::kEverything && end > block.drained)) work.push_back({&block, end, sealed});
  }
}

Status Drain::run(Scope scope) {
  std::vector<Work> work;
  collect(scope, false, work);
  if (work.empty() && scope == Scope::kSealedBlocks) return {};
  // Second, so that it holds all that the events refer to.
  collect(Scope::kEverything, true, work);
  std::sort(work.begin(), work.end(), [](const Work& a, const Work& b) {
    // Events on a GPU's clock need their batch's mark first.
    const auto turn = [](const BlockHeader& block) {
      return std::tuple(block.kind != BlockKind::kMetadata, block.kind == BlockKind::kPlatformEvents,
                        block.sequence);
    };
    return turn(*a.block) < turn(*b.block);
  });
  // Later than every record of this pass, so that a streaming encoder never has to extrapolate.
  if (read_clock_ && !work.empty()) {
    const meta::Metadata sample{.cpu_clock = {read_clock_()}};
    encoder_->add_metadata(sample);
    remember(sample);
  }
  size_t first_unwritten = 0;
  for (size_t i = 0; i < work.size(); ++i) {
    encode(work[i]);
    if (encoder_->pending().size() < kBytesPerWrite) continue;
    if (Status written = commit(std::span(work).subspan(first_unwritten, i + 1 - first_unwritten));
        !written) {
      return written;
    }
    first_unwritten = i + 1;
  }
  if (scope == Scope::kEverything) report_losses();
  return commit(std::span(work).subspan(first_unwritten));
}

Status Drain::write_first(
    const std::function<Status(RecordSink& sink, const std::function<Status()>& flush)>& play) {
  return play(*encoder_, [this] { return commit({}); });
}

Status Drain::write_blob(const Blob& blob) {
  encoder_->add_blob(blob);
  return commit({});
}

Status Drain::finish(const meta::End& end) {
  if (Status drained = run(Scope::kEverything); !drained) return drained;
  encoder_->add_metadata({.end = end});
  return commit({});
}

void Drain::encode(const Work& work) {
  const BlockHeader& block = *work.block;
  const uint32_t begin = block.drained;
  if (begin >= work.end || begin % 8 != 0) return;
  const char* data = pool_->data_of(block) + begin;
  if (block.kind != BlockKind::kCalls) return encode_entries({data, work.end - begin});
  std::span calls(reinterpret_cast<const Call*>(data), (work.end - begin) / sizeof(Call));
  while (!calls.empty() && calls.front().start < start_ticks_) calls = calls.subspan(1);
  if (calls.empty()) return;
  encoder_->add_calls(block.thread, {block.thread_name, strnlen(block.thread_name, sizeof block.thread_name)},
                      calls);
}

void Drain::encode_entries(std::string_view bytes) {
  marks_.clear();
  zones_.clear();
  events_.clear();
  while (bytes.size() >= sizeof(EntryHeader)) {
    EntryHeader entry{};
    std::memcpy(&entry, bytes.data(), sizeof entry);
    if (entry.stride() > bytes.size()) break;
    const std::string_view body = bytes.substr(sizeof entry, entry.size);
    bytes.remove_prefix(entry.stride());
    if (entry.type == EntryType::kZone && body.size() >= sizeof(Zone)) {
      std::memcpy(&zones_.emplace_back(NamedZone{{}, body.substr(sizeof(Zone))}).zone, body.data(),
                  sizeof(Zone));
    } else if (entry.type == EntryType::kMark && body.size() == sizeof(Mark)) {
      std::memcpy(&marks_.emplace_back(), body.data(), sizeof(Mark));
    } else if (entry.type == EntryType::kEvent) {
      if (const auto event = unpack_event(body)) events_.push_back(*event);
    } else if (entry.type == EntryType::kMetadata) {
      meta::Metadata metadata;
      if (!meta::decode(body, metadata)) continue;
      encoder_->add_metadata(metadata);
      remember(metadata);
    }
  }
  if (!marks_.empty()) encoder_->add_marks(marks_);
  if (!zones_.empty()) encoder_->add_zones(zones_);
  if (!events_.empty()) encoder_->add_events(events_);
}

void Drain::report_losses() {
  PoolHeader& header = pool_->header();
  const uint64_t total = header.lost_events;
  if (total == lost_events_) return;
  lost_events_ = total;
  encoder_->add_metadata(
      {.losses = {{total - losses_before_encoder_, header.gap_begin.exchange(0), header.gap_end}}});
}

// A .sltrace keeps its metadata in the file. JSON is made from it and cannot give it back.
void Drain::remember(const meta::Metadata& metadata) {
  if (format_ != OutputFormat::kChromeJson) return;
  if (metadata.start) {
    context_.start = metadata.start;
    context_.start->command_line.clear();
  }
  keep_latest(context_.devices, metadata.devices, 16);
  keep_latest(context_.queues, metadata.queues, 64);
  keep_latest(context_.cpu_clock, metadata.cpu_clock, 2);
  keep_latest(context_.gpu_clock, metadata.gpu_clock, 32);
  pool_->header().context.store(meta::encode(context_));
}

Status Drain::commit(std::span<const Work> work) {
  std::string& bytes = encoder_->pending();
  if (!bytes.empty()) {
    const uint64_t new_size = file_size_ + bytes.size();
    if (file_size_ == 0) {
      opening_ = bytes.substr(0, kOpeningSize);
      pool_->header().opening.store(opening_);
    }
    bytes += encoder_->trailer();
    Status written = file_->write_at(file_size_, bytes);
    bytes.clear();
    if (!written) {
      if (file_->truncate(file_size_) && file_size_ != 0)
        (void)file_->write_at(file_size_, encoder_->trailer());
      return written;
    }
    file_size_ = new_size;
  }
  for (const Work& item : work) {
    item.block->staged_file_size = file_size_;
    item.block->staged = item.end;
  }
  pool_->header().file_size = file_size_;
  pool_->header().reported_lost_events = lost_events_;
  for (const Work& item : work) {
    item.block->drained = item.end;
    if (item.sealed) pool_->release(*item.block);
  }
  return {};
}

}  // namespace sightline
