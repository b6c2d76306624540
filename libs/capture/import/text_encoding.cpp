#include "capture/import/text_encoding.h"

#include "base/text.h"
#include "capture/import/os/charset.h"

namespace sightline {
namespace {

struct WideEncoding {
  const char* charset;
  std::string_view mark;
  // Which byte of a unit holds an ASCII letter.
  size_t low_byte;
};

// The mark of UTF-32LE begins with that of UTF-16LE.
constexpr WideEncoding kWideEncodings[] = {{"UTF-32LE", {"\xFF\xFE\0\0", 4}, 0},
                                           {"UTF-32BE", {"\0\0\xFE\xFF", 4}, 3},
                                           {"UTF-16LE", "\xFF\xFE", 0},
                                           {"UTF-16BE", "\xFE\xFF", 1}};
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// Every format that is read begins with a few ASCII letters.
bool starts_with_wide_ascii(std::string_view bytes, const WideEncoding& encoding) {
  const size_t unit = encoding.mark.size();
  if (bytes.size() < 4 * unit) return false;
  for (size_t i = 0; i < 4 * unit; ++i) {
    if ((bytes[i] != 0) != (i % unit == encoding.low_byte)) return false;
  }
  return true;
}

}  // namespace

Result<std::string_view> decode_text(std::string_view bytes, std::string& converted) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (!bytes.starts_with(encoding.mark) && !starts_with_wide_ascii(bytes, encoding)) continue;
    auto text = os::convert_to_utf8(bytes, encoding.charset, encoding.mark.size());
    if (!text) return text.error();
    converted = std::move(*text);
    bytes = converted;
    break;
  }
  while (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  return bytes;
}

std::string decode_spreadsheet_text(std::string_view bytes) {
  std::string valid = to_valid_utf8(bytes);
  if (valid == bytes) return valid;
  const auto converted = os::convert_to_utf8(bytes, "WINDOWS-1252", 1);
  return converted ? *converted : valid;
}

std::string_view trim_blanks(std::string_view text) {
  const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

}  // namespace sightline
