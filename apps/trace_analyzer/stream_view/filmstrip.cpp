#include "trace_analyzer/stream_view/filmstrip.h"

#include <algorithm>

namespace sightline::analyzer::stream {
namespace {

// Many screens' worth, and some tens of megabytes at most.
constexpr qsizetype kThumbnailsKept = 512;

QImage decoded_to_height(const Thumbnail& thumbnail, int height) {
  const Result<Rgba8Image> pixels = decode_thumbnail(thumbnail);
  if (!pixels) return {};
  const QImage whole(pixels->bytes.data(), static_cast<int>(pixels->width), static_cast<int>(pixels->height),
                     QImage::Format_RGBX8888);
  // The conversion also makes it independent of the bytes.
  return whole.convertToFormat(QImage::Format_RGB32)
      .scaled(3 * height, height, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

}  // namespace

Filmstrip::Filmstrip(DocumentPtr document, std::function<void()> on_decoded)
    : document_(std::move(document)), on_decoded_(std::move(on_decoded)), images_(kThumbnailsKept) {
  const Track& track = *document_->store.main_frames();
  const std::vector<Thumbnail> thumbnails = list_thumbnails(document_->store);
  for (const Thumbnail& thumbnail : thumbnails) {
    const auto found =
        std::partition_point(track.frames.begin(), track.frames.end(),
                             [&](const Frame& frame) { return frame.number < thumbnail.frame; });
    if (thumbnail.window == track.info.series && found != track.frames.end() &&
        found->number == thumbnail.frame)
      pictures_.push_back({static_cast<size_t>(found - track.frames.begin()), thumbnail});
  }
  std::stable_sort(pictures_.begin(), pictures_.end(),
                   [](const Picture& a, const Picture& b) { return a.frame < b.frame; });
  if (pictures_.empty())
    why_empty_ = thumbnails.empty() ? why_no_thumbnails(document_->store)
                                    : "The capture's thumbnails are of other frames.";
}

size_t Filmstrip::nearest(double place) const {
  const auto centre_of = [](const Picture& picture) { return static_cast<double>(picture.frame) + 0.5; };
  auto found = std::partition_point(pictures_.begin(), pictures_.end() - 1,
                                    [&](const Picture& picture) { return centre_of(picture) < place; });
  if (found != pictures_.begin() && place - centre_of(found[-1]) < centre_of(*found) - place) --found;
  return static_cast<size_t>(found - pictures_.begin());
}

void Filmstrip::decode(std::vector<size_t> wanted, int height) {
  if (wanted.empty() || job_.is_running()) return;
  std::vector<Thumbnail> thumbnails;
  thumbnails.reserve(wanted.size());
  for (const size_t picture : wanted) thumbnails.push_back(pictures_[picture].thumbnail);
  job_.start(
      // The thumbnails point into the document.
      [document = document_, thumbnails, height](Progress& /*progress*/) {
        QList<QImage> images;
        for (const Thumbnail& thumbnail : thumbnails) images << decoded_to_height(thumbnail, height);
        return images;
      },
      [this, wanted = std::move(wanted)](const QList<QImage>& images) {
        for (qsizetype i = 0; i < images.size(); ++i) images_.insert(wanted[i], new QImage(images[i]));
        on_decoded_();
      });
}

}  // namespace sightline::analyzer::stream
