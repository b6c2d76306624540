#pragma once

#include <QCache>
#include <QImage>

#include "inspect/images/thumbnails.h"
#include "trace_analyzer/model/document.h"
#include "ui/job.h"

namespace sightline::analyzer::stream {

// The thumbnails of the main frames. Those that are asked for are decoded on a worker, and some are kept.
class Filmstrip {
 public:
  struct Picture {
    // Its frame's place.
    size_t frame = 0;
    Thumbnail thumbnail;
  };

  // `on_decoded` is called when there is more to paint.
  Filmstrip(DocumentPtr document, std::function<void()> on_decoded);

  const std::vector<Picture>& pictures() const { return pictures_; }
  const std::string& why_empty() const { return why_empty_; }
  // Of the picture nearest to a place among the frames. There must be one.
  size_t nearest(double place) const;
  // Null until it is decoded; an empty image if it cannot be.
  const QImage* image(size_t picture) const { return images_.object(picture); }
  // Does nothing while others are being decoded, so ask again after `on_decoded`.
  void decode(std::vector<size_t> wanted, int height);

 private:
  DocumentPtr document_;
  std::function<void()> on_decoded_;
  std::vector<Picture> pictures_;
  std::string why_empty_;
  QCache<size_t, QImage> images_;
  ui::Job job_;
};

}  // namespace sightline::analyzer::stream
