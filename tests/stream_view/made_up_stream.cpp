#include "stream_view/made_up_stream.h"

#include <QBuffer>
#include <QImage>

#include "capture/images.wire.h"

namespace sightline::test {
namespace {

std::string plain_jpeg(Qt::GlobalColor color) {
  QImage image(256, 144, QImage::Format_RGB32);
  image.fill(color);
  QBuffer bytes;
  image.save(&bytes, "JPEG");
  return bytes.data().toStdString();
}

}  // namespace

analyzer::DocumentPtr made_up_stream(MadeUpRun run, const std::string& path) {
  run.add_more = [frames = run.frames, before = run.add_more](StoreBuilder& builder, ProcessId process) {
    const std::string pictures[] = {plain_jpeg(Qt::red), plain_jpeg(Qt::blue)};
    for (size_t frame = 0; frame < frames; frame += kFramesPerThumbnail) {
      const image_meta::Thumbnail described{.window = 1, .frame = frame + 2, .width = 256, .height = 144};
      // Before all frames, so that only its number places it.
      builder.add_blob({BlobKind::kThumbnail, process, 0, -1'000'000'000, encode(described),
                        pictures[2 * frame / frames]});
    }
    if (before) before(builder, process);
  };
  return std::make_shared<analyzer::Document>(path, made_up(run));
}

}  // namespace sightline::test
