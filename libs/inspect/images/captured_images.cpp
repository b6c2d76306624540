#include "inspect/images/captured_images.h"

#include <zstd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/text.h"
#include "capture/images.wire.h"
#include "inspect/images/frame_lookup.h"

namespace sightline {
namespace {

// A hostile file must not ask for more memory than a real image would.
constexpr uint32_t kLongestImageSide = 32768;
constexpr uint64_t kMostImagePixels = uint64_t{1} << 28;
constexpr uint64_t kMostImageBytes = uint64_t{1} << 30;
constexpr std::string_view kDamagedImage = "This image is damaged in the file.";

std::optional<SliceRef> render_pass_ending_nearest(const Store& store, const StoredBlob& blob) {
  // Runs of dispatches and copies share the track, and one of no length may end at the same time.
  constexpr size_t kNeighbours = 4;
  std::optional<SliceRef> nearest;
  const auto distance = [&](SliceRef slice) { return std::abs(store.time(slice).end - blob.time); };
  for (uint32_t t = 0; t < store.tracks().size(); ++t) {
    const Track& track = store.tracks()[t];
    if (track.info.kind != TrackKind::kPasses || track.info.process != blob.process ||
        track.info.group_rank != rank::kGpuQueues + blob.queue) {
      continue;
    }
    for (uint32_t r = 0; r < track.rows.size(); ++r) {
      const size_t place = track.rows[r].first_ending_at(blob.time);
      const size_t last = std::min(place + kNeighbours, track.rows[r].size());
      for (size_t i = place - std::min(place, kNeighbours); i < last; ++i) {
        const SliceRef slice{t, r, i};
        const bool renders = store.name(slice).category == category::kPass && store.argument(slice, "width");
        if (renders && (!nearest || distance(slice) < distance(*nearest))) nearest = slice;
      }
    }
  }
  return nearest;
}

CapturedImage described_image(const Store& store, const StoredBlob& blob, const image_meta::Image& source) {
  CapturedImage image{
      .role = static_cast<ImageRole>(std::clamp<int>(source.role, 0, image_meta::ROLE_PRESENTED)),
      .aspect = static_cast<Aspect>(std::clamp<int>(source.aspect, 0, image_meta::ASPECT_STENCIL)),
      .attachment = source.attachment,
      .name = source.name,
      .format = source.format,
      .width = source.width,
      .height = source.height,
      .samples = std::max(source.samples, 1U),
      .layer = source.layer,
      .level = source.level,
      .time = blob.time,
      .missing = source.missing,
      .note = source.note};
  if (image.role == ImageRole::kPresented) {
    image.frame = frame_presented_at(store, blob.process, image.attachment, blob.time);
  } else {
    image.pass = render_pass_ending_nearest(store, blob);
    if (image.pass) image.frame = frame_drawing_at(store, blob.process, store.time(*image.pass).start);
  }
  return image;
}

// Why an image of which the file has `bytes` cannot be decoded, or nothing.
std::string flaw_of(const CapturedImage& image, uint64_t bytes) {
  const TexelFormat* format = find_texel_format(image.format, image.aspect);
  if (format == nullptr) return concat("This version cannot read ", format_name(image.format), ".");
  const uint64_t pixels = uint64_t{image.width} * image.height;
  if (pixels == 0) return std::string(kDamagedImage);
  if (std::max(image.width, image.height) > kLongestImageSide || pixels > kMostImagePixels ||
      pixels * format->bytes > kMostImageBytes) {
    return "This image is too large to open.";
  }
  if (bytes < pixels * format->bytes) return "The file holds only a part of this image.";
  return std::string(bytes == pixels * format->bytes ? "" : kDamagedImage);
}

bool append_part(const StoredBlob& blob, size_t most, std::vector<uint8_t>& texels) {
  image_meta::ImagePart part;
  if (!decode(blob.description, part) || part.offset != texels.size()) return false;
  if (part.size > kLargestBlob || part.size > most - texels.size()) return false;
  if (part.compression == image_meta::COMPRESSION_NONE) {
    if (blob.data.size() != part.size) return false;
    texels.insert(texels.end(), blob.data.begin(), blob.data.end());
    return true;
  }
  texels.resize(texels.size() + part.size);
  return part.compression == image_meta::COMPRESSION_ZSTD &&
         ZSTD_decompress(texels.data() + part.offset, part.size, blob.data.data(), blob.data.size()) ==
             part.size;
}

}  // namespace

std::string CapturedImage::title() const {
  constexpr std::string_view kAspects[] = {"Colour", "Depth", "Stencil"};
  std::string text(role == ImageRole::kPresented ? "Presented" : kAspects[static_cast<size_t>(aspect)]);
  if (role == ImageRole::kResolve) text = concat("Resolved ", to_lower(text));
  if (role != ImageRole::kPresented && aspect == Aspect::kColour) text += concat(" ", attachment);
  if (level != 0) text += concat(", level ", level);
  if (layer != 0) text += concat(", layer ", layer);
  return text;
}

std::vector<CapturedImage> list_images(const Store& store) {
  std::vector<CapturedImage> images;
  std::vector<uint64_t> bytes;
  std::map<std::pair<uint32_t, uint64_t>, size_t> places;
  for (const StoredBlob& blob : store.blobs()) {
    image_meta::ImagePart part;
    if (blob.kind != BlobKind::kImage || !decode(blob.description, part)) continue;
    const std::pair key(blob.process, part.image);
    if (part.description && part.offset != 0 && places.contains(key)) {
      // It was lost while it was being written.
      images[places[key]].missing = part.description->missing;
    } else if (part.description) {
      places[key] = images.size();
      images.push_back(described_image(store, blob, *part.description));
      bytes.push_back(0);
    }
    const auto place = places.find(key);
    if (place == places.end() || part.size == 0) continue;
    images[place->second].parts.push_back(&blob);
    bytes[place->second] += part.size;
  }
  for (size_t i = 0; i < images.size(); ++i) {
    if (images[i].missing.empty()) images[i].missing = flaw_of(images[i], bytes[i]);
  }
  // A present is called before the GPU has drawn its frame, and is shown after that.
  std::map<std::optional<uint64_t>, int64_t> last_passes;
  for (const CapturedImage& image : images) {
    if (image.role == ImageRole::kPresented) continue;
    int64_t& last = last_passes.try_emplace(image.frame, image.time).first->second;
    last = std::max(last, image.time);
  }
  const auto order = [&](const CapturedImage& image) {
    const bool presented = image.role == ImageRole::kPresented;
    const auto last = presented ? last_passes.find(image.frame) : last_passes.end();
    return std::pair(last != last_passes.end() ? std::max(last->second, image.time) : image.time, presented);
  };
  std::stable_sort(images.begin(), images.end(),
                   [&](const CapturedImage& a, const CapturedImage& b) { return order(a) < order(b); });
  return images;
}

Result<Pixels> decode_image(const CapturedImage& image) {
  if (!image.missing.empty()) return Error{image.missing};
  const TexelFormat* format = find_texel_format(image.format, image.aspect);
  const size_t size = format != nullptr ? size_t{image.width} * image.height * format->bytes : 0;
  if (std::string flaw = flaw_of(image, size); !flaw.empty()) return Error{std::move(flaw)};
  // It grows with what really decodes, not with what the description claims.
  std::vector<uint8_t> texels;
  const bool whole = std::all_of(image.parts.begin(), image.parts.end(),
                                 [&](const StoredBlob* part) { return append_part(*part, size, texels); });
  if (!whole || texels.size() != size) return Error{std::string(kDamagedImage)};
  return Pixels(*format, image.width, image.height, std::move(texels));
}

}  // namespace sightline
