#include "layer/images/image_outbox.h"

#include <zstd.h>

#include "layer/os/library_symbol.h"
#include "layer/recorder.h"

namespace sightline::layer::images {
namespace {

constexpr size_t kPartSize = size_t{1} << 20;
constexpr const char* kZstdLibrary = "libzstd.so.1";

constinit std::atomic<uint64_t> g_last_image_id{0};

struct Zstd {
  SIGHTLINE_LIBRARY_SYMBOL(kZstdLibrary, ZSTD_, compress);
};

// Nothing if the system has no zstd, or the bytes would not shrink.
std::optional<std::string> compressed(std::string_view bytes) {
  constexpr int kFastestLevel = 1;
  static const Zstd zstd;
  if (zstd.compress == nullptr || bytes.empty()) return std::nullopt;
  std::string packed(bytes.size(), '\0');
  const size_t size = zstd.compress(packed.data(), packed.size(), bytes.data(), bytes.size(), kFastestLevel);
  // Its error codes are the largest numbers.
  if (size >= bytes.size()) return std::nullopt;
  packed.resize(size);
  return packed;
}

}  // namespace

void Picture::lose(std::string_view reason) {
  texels = {};
  description.missing = reason;
  description.note.clear();
}

std::shared_ptr<Shot> finished_shot(uint32_t capture, uint64_t ticks, Picture picture) {
  auto shot = std::make_shared<Shot>();
  shot->capture = capture;
  shot->pictures.push_back(std::move(picture));
  shot->is_finished = true;
  shot->ticks = ticks;
  return shot;
}

void ImageOutbox::add(std::shared_ptr<Shot> shot) {
  const std::lock_guard lock(mutex_);
  shots_.push_back(std::move(shot));
}

bool ImageOutbox::has_unwritten(uint32_t capture) {
  const std::lock_guard lock(mutex_);
  return std::any_of(shots_.begin(), shots_.end(),
                     [&](const auto& shot) { return shot->capture == capture; });
}

void ImageOutbox::write(BlobWriter& writer) {
  std::unique_lock lock(mutex_);
  // A capture that failed has left these.
  std::erase_if(shots_, [&](const auto& shot) { return shot->capture != writer.capture(); });
  // Others only append, so the places stay valid. Those that they add meanwhile wait for the next call.
  auto place = shots_.begin();
  for (size_t left = shots_.size(); left != 0; --left) {
    Shot& shot = **place;
    lock.unlock();
    std::unique_lock shot_lock(shot.mutex);
    const bool is_finished = shot.is_finished;
    shot_lock.unlock();
    if (is_finished) {
      for (Picture& picture : shot.pictures) write_picture(shot, picture, writer);
    }
    lock.lock();
    place = is_finished ? shots_.erase(place) : std::next(place);
  }
}

// The lock is held only to fetch a part: a submit that is about to overwrite the texels waits for it.
void ImageOutbox::write_picture(Shot& shot, Picture& picture, BlobWriter& writer) {
  image_meta::ImagePart part{.image = ++g_last_image_id};
  std::string bytes;
  for (bool is_last = false; !is_last; part.offset += part.size) {
    {
      const std::lock_guard lock(shot.mutex);
      const bool is_missing = picture.texels.data == nullptr;
      part.description = part.offset == 0 || is_missing ? std::optional(picture.description) : std::nullopt;
      part.size =
          is_missing ? 0 : static_cast<uint32_t>(std::min(kPartSize, picture.texels.size - part.offset));
      bytes =
          is_missing ? std::string_view() : std::string_view(picture.texels.data + part.offset, part.size);
      is_last = part.offset + part.size >= picture.texels.size;
      if (is_last) picture.texels = {};
    }
    const std::optional<std::string> packed = compressed(bytes);
    part.compression = packed ? image_meta::COMPRESSION_ZSTD : image_meta::COMPRESSION_NONE;
    writer.add({BlobKind::kImage, shot.queue, shot.ticks, encode(part), packed ? *packed : bytes});
  }
  const bool over_cap = part.description && part.description->missing == memory_.over_cap();
  if (over_cap && std::exchange(warned_, shot.capture) != shot.capture) {
    const std::string message =
        "Some images were left out, because they did not fit the memory for images; raise --image-memory to "
        "get "
        "them. The timings are complete.";
    warn(message);
    record_metadata({.facts = {{"Images", message}}});
  }
}

}  // namespace sightline::layer::images
