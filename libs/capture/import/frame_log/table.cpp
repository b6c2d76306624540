#include "capture/import/frame_log/table.h"

#include <algorithm>

#include "base/text.h"
#include "capture/import/frame_log/cell_numbers.h"
#include "capture/import/text_encoding.h"

namespace sightline::frame_log {
namespace {

constexpr int kRowsToLearnFrom = 200;

std::string comparable_name(std::string_view title) {
  std::string name = to_lower(title);
  std::erase_if(name,
                [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
  return name;
}

}  // namespace

Table::Table(CsvReader reader) : reader_(std::move(reader)) {
  for (const std::string_view title : reader_.cells()) {
    titles_.emplace_back(title);
    names_.push_back(comparable_name(title));
  }
  used_.resize(names_.size());
}

Column Table::find(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto column = static_cast<size_t>(std::find(names_.begin(), names_.end(), name) - names_.begin());
    if (column == names_.size()) continue;
    used_[column] = true;
    return column;
  }
  return std::nullopt;
}

std::vector<std::string> Table::unused_columns() const {
  std::vector<std::string> unused;
  for (size_t column = 0; column < titles_.size(); ++column) {
    if (!used_[column] && !titles_[column].empty())
      unused.push_back(decode_spreadsheet_text(titles_[column]));
  }
  return unused;
}

void Table::learn_decimal_mark(Column fractional) {
  int proven_commas = 0;
  bool has_comma = false;
  Table ahead = *this;
  for (int row = 0; row < kRowsToLearnFrom && ahead.next_row(); ++row) {
    for (const std::string_view cell : ahead.reader_.cells()) {
      const char mark = proven_decimal_mark(cell);
      proven_commas += mark == ',' ? 1 : mark == '.' ? -1 : 0;
    }
    has_comma |= ahead.text(fractional).find(',') != std::string_view::npos;
  }
  decimal_mark_ = proven_commas > 0 || (proven_commas == 0 && has_comma) ? ',' : '.';
}

bool Table::next_row() {
  row_had_bad_number_ = false;
  return reader_.next_row();
}

bool Table::row_repeats_header() const {
  return std::equal(titles_.begin(), titles_.end(), reader_.cells().begin(), reader_.cells().end());
}

bool Table::row_has_extra_cells() const {
  const auto extra = reader_.cells().subspan(std::min(titles_.size(), reader_.cells().size()));
  return std::any_of(extra.begin(), extra.end(), [](std::string_view cell) { return !cell.empty(); });
}

std::string_view Table::text(Column column) const {
  if (!column || *column >= reader_.cells().size() || reader_.cells()[*column] == "NA") return {};
  return reader_.cells()[*column];
}

std::optional<double> Table::number(Column column) const {
  const std::string_view cell = text(column);
  if (cell.empty()) return std::nullopt;
  const std::optional<double> value = parse_cell_number(cell, decimal_mark_);
  row_had_bad_number_ |= !value;
  return value;
}

}  // namespace sightline::frame_log
