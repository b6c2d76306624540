#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/import/frame_log/csv_reader.h"

namespace sightline::frame_log {

// Nothing if the table lacks it.
using Column = std::optional<size_t>;

// A CSV text whose columns are found by name. Names are compared by their letters and digits in lower case,
// so "msbetweenpresents" finds "MsBetweenPresents", and "cpuload" finds "cpu_load".
class Table {
 public:
  // Takes the reader's current row as the header.
  explicit Table(CsvReader reader);

  // The first of the names that it has. The column then counts as used.
  Column find(std::initializer_list<std::string_view> names);
  std::vector<std::string> unused_columns() const;
  // From the first rows. Where no number proves it, `fractional` decides: a column that is never in
  // thousands.
  void learn_decimal_mark(Column fractional);

  bool next_row();
  const CsvReader& reader() const { return reader_; }
  bool row_repeats_header() const;
  bool row_has_extra_cells() const;
  bool row_is_cut() const {
    return !reader_.ends_with_line_break() && reader_.cells().size() < titles_.size();
  }

  // Of the current row: empty, or nothing, where the cell is missing or says "NA".
  std::string_view text(Column column) const;
  std::optional<double> number(Column column) const;
  // Whether number() has met anything else in the current row.
  bool row_had_bad_number() const { return row_had_bad_number_; }

 private:
  CsvReader reader_;
  std::vector<std::string> titles_;
  std::vector<std::string> names_;
  std::vector<bool> used_;
  char decimal_mark_ = '.';
  mutable bool row_had_bad_number_ = false;
};

}  // namespace sightline::frame_log
