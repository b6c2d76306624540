#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sightline::frame_log {

// Splits text into rows of cells as RFC 4180 does, with any line ending. Cells are trimmed, and empty rows
// are passed over.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  // False at the end, and at a row beyond the limit of length.
  bool next_row();

  // These hold until the next row.
  std::span<const std::string_view> cells() const { return cells_; }
  size_t line() const { return line_; }
  bool ends_with_line_break() const { return ends_with_line_break_; }

  size_t position() const { return position_; }
  bool row_is_too_long() const { return row_is_too_long_; }

 private:
  std::string_view read_cell(std::string_view window);

  std::string_view text_;
  char separator_;
  size_t position_ = 0;
  size_t line_ = 0;
  size_t lines_passed_ = 0;
  bool ends_with_line_break_ = false;
  bool row_is_too_long_ = false;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

}  // namespace sightline::frame_log
