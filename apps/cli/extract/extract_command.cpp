#include <fmt/format.h>

#include <map>
#include <set>

#include "../commands.h"
#include "../output.h"
#include "base/log.h"
#include "base/os/replacement_file.h"
#include "base/text.h"
#include "capture/load.h"
#include "capture/pipelines.wire.h"
#include "inspect/images/captured_images.h"
#include "inspect/images/thumbnails.h"
#include "png_file.h"

namespace sightline::cli {
namespace {

// Only lower-case letters, digits and single dashes, whatever the capture holds.
std::string file_stem_of(std::string_view text) {
  constexpr size_t kLongestStem = 100;
  std::string stem;
  for (const char letter : to_lower(text)) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (is_plain || (!stem.empty() && stem.back() != '-')) stem += is_plain ? letter : '-';
    if (stem.size() == kLongestStem) break;
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem;
}

std::string describe_mapping(const PixelMapping& mapping) {
  return fmt::format("{:.7g} to {:.7g}{}", mapping.range.low, mapping.range.high,
                     mapping.encode_srgb ? ", sRGB curve" : "");
}

// Whether there is more to it than one value.
bool has_alpha_to_show(const Pixels& pixels) {
  if (pixels.format().channels() != 4) return false;
  const double first = pixels.value(0, 0)[3];
  for (uint32_t y = 0; y < pixels.height(); ++y) {
    for (uint32_t x = 0; x < pixels.width(); ++x) {
      if (pixels.value(x, y)[3] != first) return true;
    }
  }
  return false;
}

class Extraction {
 public:
  Extraction(const Store& store, std::string directory) : store_(store), directory_(std::move(directory)) {}

  Status write_images();
  Status write_thumbnails();
  Status write_shaders();
  bool is_empty() const { return images_ + thumbnails_ + shaders_ == 0; }
  std::string listing() const;

 private:
  Status write(std::string_view folder, const std::string& name, std::string_view bytes) const;
  Status write_picture(const CapturedImage& image, const Pixels& pixels, const PixelMapping& mapping,
                       const std::string& stem);

  const Store& store_;
  std::string directory_;
  Table written_;
  // By reason.
  std::map<std::string, std::vector<std::string>> left_out_;
  size_t images_ = 0;
  size_t thumbnails_ = 0;
  size_t shaders_ = 0;
};

Status Extraction::write(std::string_view folder, const std::string& name, std::string_view bytes) const {
  const std::string place = concat(directory_, "/", folder);
  if (Status made = os::make_directories(place); !made) return made;
  auto file = os::ReplacementFile::create(concat(place, "/", name));
  if (!file) return file.error();
  if (Status appended = file->append(bytes); !appended) return appended;
  return file->commit();
}

Status Extraction::write_picture(const CapturedImage& image, const Pixels& pixels,
                                 const PixelMapping& mapping, const std::string& stem) {
  const std::string png = encode_png(pixels.to_rgba8(mapping));
  if (png.empty()) return Error{concat("There is not enough memory to write ", stem, ".png.")};
  written_.push_back(
      {concat("images/", stem, ".png"), concat(image.width, "×", image.height),
       concat(format_name(image.format), image.samples != 1 ? concat(", ", image.samples, " samples") : ""),
       describe_mapping(mapping)});
  return write("images", stem + ".png", png);
}

Status Extraction::write_images() {
  size_t number = 0;
  for (const CapturedImage& image : list_images(store_)) {
    std::string title = image.frame ? concat("frame ", *image.frame, ", ") : "";
    if (image.pass) title += concat(store_.name(*image.pass).text.substr(0, 40), ", ");
    title += image.title();
    const std::string stem = file_stem_of(fmt::format("{:04} {}", ++number, title));
    const Result<Pixels> pixels = decode_image(image);
    if (!pixels) {
      left_out_[pixels.error().message].push_back(title);
      continue;
    }
    ++images_;
    if (Status done = write_picture(image, *pixels, pixels->default_mapping(), stem); !done) return done;
    if (image.role == ImageRole::kPresented || !has_alpha_to_show(*pixels)) continue;
    PixelMapping alpha{.channels = {false, false, false, true}};
    if (pixels->format().is_integer()) alpha.range = pixels->used_range(alpha.channels);
    if (Status done = write_picture(image, *pixels, alpha, stem + "-alpha"); !done) return done;
  }
  return {};
}

Status Extraction::write_thumbnails() {
  std::set<std::string> stems;
  for (const Thumbnail& thumbnail : list_thumbnails(store_)) {
    std::string stem = fmt::format("window-{}-frame-{:06}", thumbnail.window, thumbnail.frame);
    // Several devices or processes count their windows apart.
    if (!stems.insert(stem).second) stem += concat("-", thumbnails_);
    if (Status done = write("thumbnails", stem + ".jpg", thumbnail.jpeg); !done) return done;
    ++thumbnails_;
  }
  return {};
}

Status Extraction::write_shaders() {
  std::set<uint64_t> hashes;
  for (const StoredBlob& blob : store_.blobs()) {
    pipeline_meta::Shader shader;
    if (blob.kind != BlobKind::kShader || !decode(blob.description, shader)) continue;
    if (blob.data.empty() || !hashes.insert(shader.hash).second) continue;
    const std::string stem = file_stem_of(fmt::format("{:016x} {}", shader.hash, shader.name));
    if (Status done = write("shaders", stem + ".spv", blob.data); !done) return done;
    ++shaders_;
  }
  return {};
}

std::string Extraction::listing() const {
  std::string text;
  if (!written_.empty()) {
    Table rows{{"File", "Size", "Format", "Black to white"}};
    rows.insert(rows.end(), written_.begin(), written_.end());
    text = format_table(rows, "lrll") + "\n";
  }
  for (const auto& [reason, titles] : left_out_) {
    text += concat(count_of(titles.size(), "image"), " left out: ", to_printable(reason), "\n");
    for (const std::string& title : titles) text += concat("  ", to_printable(title), "\n");
    text += "\n";
  }
  if (is_empty()) return text;
  return concat(text, "Wrote ", count_of(images_, "image"), ", ", count_of(thumbnails_, "thumbnail"), " and ",
                count_of(shaders_, "shader"), " to ", to_printable(directory_), ".\n");
}

}  // namespace

Result<int> extract(const std::string& path, const std::string& directory) {
  // Before the load, which can take long.
  if (directory.empty()) return Error{"The name after -o is empty; give a directory."};
  if (os::exists(directory) && !os::is_directory(directory))
    return Error{concat("Cannot extract into ", directory, ": it is not a directory; choose another name.")};
  const auto store = load_capture(path);
  if (!store) return store.error();
  for (const std::string& warning : store->warnings()) log::warning(warning);

  Extraction extraction(*store, directory);
  for (const auto step :
       {&Extraction::write_images, &Extraction::write_thumbnails, &Extraction::write_shaders}) {
    if (const Status done = (extraction.*step)(); !done) return done.error();
  }
  if (const Status printed = print(extraction.listing()); !printed) return printed.error();
  if (!extraction.is_empty()) return 0;
  const std::string_view advice =
      "Record with --mode frame for images and shaders, or with --mode stream for thumbnails.";
  return Error{
      concat(path, " holds no images, thumbnails or shaders. ",
             to_printable(store->fact("Images").value_or(store->fact("Thumbnails").value_or(advice))))};
}

}  // namespace sightline::cli
