// Moves records from a pool into one capture file. One thread uses it at a time.
//
// Every record reaches the file exactly once, even if the process dies in the middle: the pool's `file_size`
// is the one commit point, and whoever takes over cuts the file back to it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "capture/metadata.wire.h"
#include "capture/pool/pool.h"

namespace sightline {

OutputFormat format_for_path(std::string_view path);

class Drain {
 public:
  enum class Scope : uint8_t { kSealedBlocks, kEverything };
  using ClockReader = std::function<meta::CpuClockSample()>;

  // Starts a stream in an empty file. Calls that began before `start_ticks` belong to an earlier capture.
  Drain(os::File file, const meta::Metadata& functions, uint64_t start_ticks, ClockReader read_clock)
      : Drain(std::move(file), std::nullopt, functions, start_ticks, std::move(read_clock)) {}
  // Without a format, the file's ending decides.
  Drain(os::File file, std::optional<OutputFormat> format, const meta::Metadata& functions,
        uint64_t start_ticks, ClockReader read_clock);
  // Whether the file is the one that was being written from the pool.
  static bool was_writing(const Pool& pool, const os::File& file);
  // Carries on with the capture of a pool's dead owner.
  static Result<Drain> take_over(const Pool& pool, os::File file);

  // Claims the pool for this capture, and drops what earlier ones left there.
  void attach(const Pool& pool);
  // The file is closed until the next attach, which may bring another pool.
  void detach();
  Status reopen();

  // After an error the file is whole up to the last success, and the drain is of no further use.
  Status run(Scope scope);
  // Writes records that are older than the pool's, so it comes before the first run. `play` calls `flush`
  // often.
  Status write_first(
      const std::function<Status(RecordSink& sink, const std::function<Status()>& flush)>& play);
  // Blobs are too large for the pool, and go straight to the file.
  Status write_blob(const Blob& blob);
  // Drains everything and marks the end. More may still follow.
  Status finish(const meta::End& end);

  const std::string& path() const { return path_; }
  OutputFormat format() const { return format_; }
  uint64_t file_size() const { return file_size_; }

 private:
  struct Work {
    BlockHeader* block;
    uint32_t end;
    bool sealed;
  };

  Drain() = default;
  void collect(Scope scope, bool metadata, std::vector<Work>& work) const;
  void encode(const Work& work);
  void encode_entries(std::string_view bytes);
  void report_losses();
  void remember(const meta::Metadata& metadata);
  Status commit(std::span<const Work> work);

  const Pool* pool_ = nullptr;
  std::optional<os::File> file_;
  std::string path_;
  uint64_t file_identity_ = 0;
  uint64_t file_size_ = 0;
  OutputFormat format_ = OutputFormat::kSltrace;
  uint64_t stream_ = 0;
  uint64_t start_ticks_ = 0;
  uint64_t lost_events_ = 0;
  uint64_t losses_before_encoder_ = 0;
  ClockReader read_clock_;
  std::unique_ptr<Encoder> encoder_;
  std::string opening_;
  std::string functions_;
  meta::Metadata context_;
  std::vector<Mark> marks_;
  std::vector<NamedZone> zones_;
  std::vector<NamedEvent> events_;
};

}  // namespace sightline
