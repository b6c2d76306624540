#include "output.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "analysis/figures.h"
#include "analysis/frame_statistics.h"
#include "base/os/file.h"
#include "base/text.h"

namespace sightline::cli {
namespace {

size_t character_count(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string with_unit(std::optional<double> value, int decimals, std::string_view unit) {
  return value ? concat(fixed_decimal(*value, decimals), " ", unit) : "n/a";
}

std::string format_table(const Table& rows, std::string_view alignment, std::string_view indent) {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], character_count(to_printable(row[i])));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    table += indent;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = to_printable(row[i]);
      const std::string padding(widths[i] - character_count(cell), ' ');
      const bool is_last = i + 1 == row.size();
      table += alignment[i] == 'r' ? padding + cell : concat(cell, is_last ? "" : padding);
      table += is_last ? "\n" : "  ";
    }
  }
  return table;
}

Table frame_time_rows(const FrameStatistics& frames) {
  Table rows;
  for (const Figure& figure : frame_time_figures(frames))
    rows.push_back({std::string(figure.name), figure.value});
  return rows;
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace) + "\n";
}

Status print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return {};
  return Error{concat("Cannot write to standard output: ", os::describe_error(errno), ".")};
}

}  // namespace sightline::cli
