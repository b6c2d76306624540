#include "capture/import/inflate.h"

#include <zlib.h>

#include <algorithm>
#include <new>

#include "base/text.h"
#include "capture/import/import_limits.h"

namespace sightline {
namespace {

constexpr size_t kInflateStep = size_t{4} << 20;
// zlib's way to ask for the largest window, and for either header.
constexpr int kGzipOrZlibWindow = 15 + 32;

void reallocate(Inflated& out, size_t capacity) {
  char* old = out.data.release();
  auto* grown = static_cast<char*>(std::realloc(old, capacity));
  out.data.reset(grown != nullptr ? grown : old);
  if (grown == nullptr) throw std::bad_alloc();
}

}  // namespace

Status check_unpacked_size(uint64_t unpacked, uint64_t packed) {
  using namespace import_limits;
  if (unpacked > kUnpackedBytes) {
    return Error{concat("it unpacks to more than the limit of ", kUnpackedBytes >> 30,
                        " GiB; unpack it first, or record a shorter trace")};
  }
  if (unpacked > kUnpackedBytesAtAnyRatio && unpacked / kUnpackedRatio > packed) {
    return Error{concat("it unpacks to more than the limit of ", kUnpackedRatio,
                        " times its size; if it really is a trace, unpack it first")};
  }
  return {};
}

bool starts_like_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B");
}

Result<Inflated> inflate_all(std::string_view packed, Progress& progress, bool is_whole_file) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipOrZlibWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  Inflated out;
  size_t capacity = 0;
  size_t read = 0;
  for (;;) {
    if (progress.cancelled) return cancellation();
    if (out.size == capacity) {
      capacity += std::max(capacity / 2, std::min(packed.size() * 4 + 64, kInflateStep));
      reallocate(out, capacity);
    }
    const size_t input = std::min(packed.size() - read, kInflateStep);
    const size_t room = std::min(capacity - out.size, kInflateStep);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data() + read));
    stream.avail_in = static_cast<uInt>(input);
    stream.next_out = reinterpret_cast<Bytef*>(out.data.get() + out.size);
    stream.avail_out = static_cast<uInt>(room);
    const int status = inflate(&stream, Z_NO_FLUSH);
    read += input - stream.avail_in;
    out.size += room - stream.avail_out;
    if (Status allowed = check_unpacked_size(out.size, read); !allowed) return allowed.error();
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_OK) {
      if (is_whole_file) progress.report(read, packed.size());
      continue;
    }
    const std::string_view rest = packed.substr(read);
    if (status != Z_STREAM_END) {
      out.end = status == Z_BUF_ERROR ? Inflated::End::kCut : Inflated::End::kDamaged;
    } else if (starts_like_gzip(rest)) {
      inflateReset(&stream);
      continue;
    } else if (rest.find_first_not_of('\0') != std::string_view::npos) {
      out.end = Inflated::End::kOtherBytesFollow;
    }
    return out;
  }
}

}  // namespace sightline
