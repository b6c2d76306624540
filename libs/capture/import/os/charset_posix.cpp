#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>

#include "base/text.h"
#include "capture/import/os/charset.h"

namespace sightline::os {

Result<std::string> convert_to_utf8(std::string_view bytes, const char* charset, size_t unit_bytes) {
  iconv_t converter = iconv_open("UTF-8", charset);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return Error{concat("it is ", charset, " text, which this system cannot convert; save it as UTF-8")};
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closing(converter, iconv_close);
  std::string text;
  text.reserve(bytes.size() / unit_bytes);
  char* input = const_cast<char*>(bytes.data());
  size_t input_left = bytes.size();
  while (input_left >= unit_bytes) {
    char piece[16384];
    char* output = piece;
    size_t output_left = sizeof piece;
    const bool stopped = iconv(converter, &input, &input_left, &output, &output_left) == SIZE_MAX;
    const int cause = stopped ? errno : 0;
    text.append(piece, output);
    if (cause == EILSEQ) {
      text += "\uFFFD";
      input += unit_bytes;
      input_left -= unit_bytes;
    } else if (cause != E2BIG) {
      break;
    }
  }
  return text;
}

}  // namespace sightline::os
