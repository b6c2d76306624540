#include "capture/import/frame_log/csv_reader.h"

#include <algorithm>

#include "capture/import/import_limits.h"
#include "capture/import/text_encoding.h"

namespace sightline::frame_log {

std::string_view CsvReader::read_cell(std::string_view window) {
  const auto ends_cell = [&](size_t i) {
    return i == window.size() || window[i] == separator_ || window[i] == '\n' || window[i] == '\r';
  };
  const auto after_spaces = [&](size_t i) {
    return std::min(window.find_first_not_of(' ', i), window.size());
  };
  const size_t start = after_spaces(position_);
  if (window.substr(start).starts_with('"')) {
    std::string& cell = unquoted_.emplace_back();
    size_t i = start + 1;
    for (; i < window.size() && (window[i] != '"' || window.substr(++i).starts_with('"')); ++i) {
      cell += window[i];
    }
    // Otherwise the quote was only a letter: PresentMon and MangoHud quote nothing.
    if (const size_t end = after_spaces(i); window[i - 1] == '"' && ends_cell(end)) {
      position_ = end;
      lines_passed_ += static_cast<size_t>(std::count(cell.begin(), cell.end(), '\n'));
      return trim_blanks(cell);
    }
  }
  for (position_ = start; !ends_cell(position_);) ++position_;
  return trim_blanks(window.substr(start, position_ - start));
}

bool CsvReader::next_row() {
  while (position_ < text_.size()) {
    const std::string_view window = text_.substr(0, position_ + import_limits::kCsvRowBytes);
    line_ = ++lines_passed_;
    cells_.clear();
    unquoted_.clear();
    for (;; ++position_) {
      cells_.push_back(read_cell(window));
      if (position_ == window.size() || window[position_] != separator_) break;
    }
    row_is_too_long_ = position_ == window.size() && position_ < text_.size();
    if (row_is_too_long_) return false;
    ends_with_line_break_ = position_ < text_.size();
    if (ends_with_line_break_) position_ += text_.substr(position_).starts_with("\r\n") ? 2 : 1;
    if (std::any_of(cells_.begin(), cells_.end(), [](std::string_view cell) { return !cell.empty(); })) {
      return true;
    }
  }
  return false;
}

}  // namespace sightline::frame_log
