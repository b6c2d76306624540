#include "capture/load.h"

#include <new>

#include "base/os/file.h"
#include "base/text.h"
#include "capture/format/chunk.h"
#include "capture/format/sltrace_reader.h"
#include "capture/import/chrome/chrome_json.h"
#include "capture/import/frame_log/frame_log.h"
#include "capture/import/import_limits.h"
#include "capture/import/inflate.h"
#include "capture/import/text_encoding.h"
#include "capture/perfetto/perfetto_reader.h"
#include "capture/store/store_builder.h"

namespace sightline {
namespace {

// Where the progress stands after unpacking, and after reading.
constexpr double kProgressWhenUnpacked = 0.3;
constexpr double kProgressWhenRead = 0.8;
// A browser or a server may pack a packed file again.
constexpr int kMostGzipLayers = 2;

Error explain_unknown_format(std::string_view bytes) {
  const std::pair<std::string_view, std::string_view> known[] = {
      {"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV"},
      {"\xD0\xCF\x11\xE0", "an Office document; save the sheet as CSV"},
      {"\x28\xB5\x2F\xFD", "packed with zstd; unpack it first"},
      {"\xFD\x37\x7A\x58\x5A", "packed with xz; unpack it first"},
      {"7z\xBC\xAF", "a 7-Zip archive; unpack it first"},
      {"# tracer:", "a kernel trace as text; convert it to a Perfetto trace first"},
      {"<!DOCTYPE html", "a web page; save the trace itself"},
      {"BZh", "packed with bzip2; unpack it first"},
      {"\x1F\x8B", "gzipped three times or more; unpack it first"},
      {"SQLite format 3",
       "a SQLite database, which is only for queries; open the capture that it came from"}};
  for (const auto& [magic, what] : known) {
    if (bytes.starts_with(magic)) return {concat("it is ", what)};
  }
  constexpr size_t kTarMagicPlace = 257;
  if (bytes.size() > kTarMagicPlace && bytes.substr(kTarMagicPlace).starts_with("ustar")) {
    return {"it is a tar archive; unpack it first"};
  }
  return {
      "it is not a Sightline capture, a Chrome JSON or Perfetto trace, or a PresentMon or MangoHud log; "
      "make a capture with \"sightline record -o FILE.sltrace -- PROGRAM\""};
}

Status read_unpacked(std::string_view bytes, bool is_mapped_file, StoreBuilder& builder, Progress& progress) {
  progress.begin_phase(kProgressWhenRead);
  if (starts_like_sltrace(bytes)) return read_sltrace(bytes, builder, progress, {is_mapped_file});
  if (starts_like_perfetto(bytes)) return read_perfetto(bytes, builder, progress);
  std::string converted;
  const auto text = decode_text(bytes, converted);
  if (!text) return text.error();
  if (text->find_first_not_of(" \t\r\n") == std::string_view::npos) return Error{"the file is empty"};
  if (starts_like_json(*text)) return read_chrome_json(*text, builder, progress);
  if (looks_like_frame_log(*text)) return read_frame_log(*text, builder, progress);
  return explain_unknown_format(bytes);
}

std::optional<std::string_view> describe_gzip_fault(Inflated::End end) {
  if (end == Inflated::End::kCut) return "is cut short";
  if (end == Inflated::End::kDamaged) return "is damaged";
  if (end == Inflated::End::kOtherBytesFollow) return "is followed by other bytes";
  return std::nullopt;
}

Status read_any_format(std::string_view bytes, StoreBuilder& builder, Progress& progress, int layers = 0) {
  if (!starts_like_gzip(bytes) || layers == kMostGzipLayers) {
    return read_unpacked(bytes, layers == 0, builder, progress);
  }
  progress.begin_phase(kProgressWhenUnpacked);
  const auto unpacked = inflate_all(bytes, progress, true);
  if (!unpacked) return unpacked.error();
  const auto fault = describe_gzip_fault(unpacked->end);
  if (fault) {
    builder.add_warning(concat("The gzip data ", *fault, "; the ", count_of(unpacked->size, "byte"),
                               " that could be unpacked are read."));
  }
  Status read = read_any_format(unpacked->bytes(), builder, progress, layers + 1);
  if (read || !fault || unpacked->end == Inflated::End::kOtherBytesFollow || progress.cancelled) return read;
  return Error{
      concat("its gzip data ", *fault, ", and what is left of it cannot be read; copy the file again")};
}

}  // namespace

Result<Store> load_capture(const std::string& path, Progress& progress) {
  const auto refuse = [&](std::string_view reason) {
    return Error{concat("Cannot open ", path, ": ", reason, ".")};
  };
  const auto file = os::File::open(path, os::File::Access::kRead);
  if (!file) return file.error();
  if (os::is_directory(path)) return refuse("it is a directory, not a capture");
  if (!file->is_regular()) return refuse("it is a pipe or a device; save it to a file first");
  if (file->size() == 0) return refuse("the file is empty");
  if (file->size() > import_limits::kFileBytes) {
    return refuse(concat("it is larger than the limit of ", import_limits::kFileBytes >> 30,
                         " GiB; record less of the run"));
  }
  const auto mapping = os::Mapping::read_only(*file);
  if (!mapping) return mapping.error();
  try {
    StoreBuilder builder;
    if (const Status read = read_any_format(mapping->bytes(), builder, progress); !read) {
      return refuse(read.error().message);
    }
    Result<Store> store = std::move(builder).finish(progress);
    if (!store) return refuse(store.error().message);
    return store;
  } catch (const std::bad_alloc&) {
    return refuse("it does not fit into this machine's memory");
  }
}

Result<Store> load_capture(const std::string& path) {
  Progress unwatched;
  return load_capture(path, unwatched);
}

}  // namespace sightline
