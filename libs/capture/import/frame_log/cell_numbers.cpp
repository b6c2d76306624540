#include "capture/import/frame_log/cell_numbers.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>

#include "base/text.h"

namespace sightline::frame_log {
namespace {

// Without the marks between groups, and with a decimal point. Nothing if a group has not three digits.
std::optional<std::string> in_plain_notation(std::string_view cell, char decimal_mark) {
  const std::string_view group_marks[] = {
      decimal_mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
  std::string plain;
  for (const std::string_view minus : {"-", "\u2212"}) {
    if (!cell.starts_with(minus)) continue;
    plain = "-";
    cell.remove_prefix(minus.size());
  }
  if (cell.starts_with('+')) cell.remove_prefix(1);
  for (bool first = true;; first = false) {
    const std::string_view digits = cell.substr(0, cell.find_first_not_of("0123456789"));
    if (!first && digits.size() != 3) return std::nullopt;
    plain += digits;
    cell.remove_prefix(digits.size());
    const auto* mark = std::find_if(std::begin(group_marks), std::end(group_marks),
                                    [&](std::string_view candidate) { return cell.starts_with(candidate); });
    if (mark == std::end(group_marks)) break;
    if (first && (digits.empty() || digits.size() > 3 || digits[0] == '0')) return std::nullopt;
    cell.remove_prefix(mark->size());
  }
  return cell.starts_with(decimal_mark) ? concat(plain, '.', cell.substr(1)) : concat(plain, cell);
}

}  // namespace

std::optional<double> parse_cell_number(std::string_view cell, char decimal_mark) {
  std::optional<double> number = decimal_mark == '.' ? parse_number<double>(cell) : std::nullopt;
  if (!number) {
    if (const auto plain = in_plain_notation(cell, decimal_mark)) number = parse_number<double>(*plain);
  }
  return number && std::isfinite(*number) ? number : std::nullopt;
}

char proven_decimal_mark(std::string_view cell) {
  const bool with_point = parse_cell_number(cell, '.').has_value();
  if (with_point == parse_cell_number(cell, ',').has_value()) return 0;
  return with_point ? '.' : ',';
}

std::optional<double> parse_date_time(std::string_view cell) {
  unsigned parts[5] = {};
  const std::string_view marks_after[] = {"-", "-", " T", ":", ":"};
  for (size_t i = 0; i < std::size(parts); ++i) {
    const size_t end = cell.find_first_of(marks_after[i]);
    const auto part = parse_number<uint16_t>(cell.substr(0, end));
    if (!part || end == std::string_view::npos) return std::nullopt;
    parts[i] = *part;
    cell.remove_prefix(end + 1);
  }
  using namespace std::chrono;
  const year_month_day date{year(static_cast<int>(parts[0])), month(parts[1]), day(parts[2])};
  const auto second = parse_cell_number(cell, cell.find(',') != std::string_view::npos ? ',' : '.');
  if (!date.ok() || !second) return std::nullopt;
  const seconds whole = sys_days(date) - sys_days(year(2000) / 1 / 1) + hours(parts[3]) + minutes(parts[4]);
  return static_cast<double>(whole.count()) + *second;
}

}  // namespace sightline::frame_log
