#include <algorithm>
#include <cmath>

#include "../output.h"
#include "base/text.h"
#include "compare/wording.h"
#include "comparison_forms.h"

namespace sightline::cli {
namespace {

using diff::Change;

// A pull request's comment has a limit, and nobody reads more.
constexpr size_t kMostChangesInTable = 60;

// All of them in their order; or, if they are many, the frame's figures and the passes that moved most.
std::vector<const Change*> listed_changes(const diff::Comparison& comparison) {
  std::vector<const Change*> listed;
  listed.reserve(comparison.changes.size());
  for (const Change& change : comparison.changes) listed.push_back(&change);
  if (listed.size() <= kMostChangesInTable) return listed;
  const auto weight = [](const Change* change) {
    return std::tuple(
        change->subject != diff::Subject::kPass, change->outcome == diff::Outcome::kSlower,
        change->outcome != diff::Outcome::kWithinNoise && change->outcome != diff::Outcome::kNotCompared,
        std::abs(diff::difference_ms(*change).value_or(0)));
  };
  std::partial_sort(listed.begin(), listed.begin() + kMostChangesInTable, listed.end(),
                    [&](const Change* a, const Change* b) { return weight(a) > weight(b); });
  listed.resize(kMostChangesInTable);
  std::sort(listed.begin(), listed.end());
  return listed;
}

Table table_of_changes(const diff::Comparison& comparison, std::optional<double> limit) {
  Table rows{{"Name", "Base", "New", "Change", concat(diff::kConfidencePercent, "% interval"), "Result",
              "Matched by"}};
  for (const Change* change : listed_changes(comparison)) {
    const bool fails = limit && diff::is_regression(*change, *limit);
    rows.push_back({change->title, diff::time_text(change->base.ms), diff::time_text(change->changed.ms),
                    diff::change_text(*change), diff::interval_text(*change),
                    concat(fails ? "REGRESSION: " : "", diff::outcome_text(*change)),
                    diff::match_text(*change)});
  }
  return rows;
}

std::string unlisted_note(const diff::Comparison& comparison) {
  if (comparison.changes.size() <= kMostChangesInTable) return {};
  return concat("And ", comparison.changes.size() - kMostChangesInTable,
                " that moved less; --json lists all.\n");
}

// In a code span, nothing is a link, a mention, an emoji or HTML.
std::string markdown_literal(std::string_view text) {
  std::string inside;
  size_t run = 0;
  size_t longest_run = 0;
  for (const char letter : to_printable(text)) {
    run = letter == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
    inside += letter;
  }
  if (trimmed(inside).empty()) return {};
  const std::string fence(longest_run + 1, '`');
  const std::string_view padding = longest_run == 0 ? "" : " ";
  return concat(fence, padding, inside, padding, fence);
}

// A bar ends a cell even within a code span, and an escaped one still would behind the name's own backslash.
std::string markdown_cell(std::string_view text) {
  std::string cell;
  for (const char letter : markdown_literal(text)) {
    if (letter == '|') cell += cell.ends_with('\\') ? " \\" : "\\";
    cell += letter;
  }
  return cell;
}

// Sentences quote names from the captures. Those that could be taken for anything but words are made literal.
std::string markdown_sentence(std::string_view sentence) {
  const bool is_plain = sentence.find_first_of("\\`*_[]<>&@#~$|!") == std::string_view::npos &&
                        sentence.find("://") == std::string_view::npos &&
                        to_lower(sentence).find("www.") == std::string::npos;
  return is_plain ? to_printable(sentence) : markdown_literal(sentence);
}

}  // namespace

std::string comparison_as_text(const diff::Comparison& comparison, const CompareRequest& request) {
  std::string text = format_table({{"Base:", request.base, diff::frames_text(comparison.base_frames)},
                                   {"New:", request.changed, diff::frames_text(comparison.changed_frames)}},
                                  "lll");
  text += concat("\n", format_table(table_of_changes(comparison, request.fail_above_percent), "lrrrrll"),
                 unlisted_note(comparison), "\n");
  for (const std::string& line : diff::caveat_lines(comparison)) text += concat(to_printable(line), "\n");
  text += concat(to_printable(diff::headline(comparison)), "\n");
  if (request.fail_above_percent)
    text += concat(to_printable(diff::gate_sentence(comparison, *request.fail_above_percent)), "\n");
  return text;
}

std::string comparison_as_markdown(const diff::Comparison& comparison, const CompareRequest& request) {
  std::string text =
      concat("### Sightline comparison\n\n", markdown_sentence(diff::headline(comparison)), "\n\n");
  if (request.fail_above_percent)
    text += concat("**", markdown_sentence(diff::gate_sentence(comparison, *request.fail_above_percent)),
                   "**\n\n");
  const Table rows = table_of_changes(comparison, request.fail_above_percent);
  for (const std::vector<std::string>& row : rows) {
    const bool is_heading = &row == &rows.front();
    for (const std::string& cell : row) {
      const bool has_name = !is_heading && (&cell == &row.front() || &cell == &row.back());
      text += concat("| ", has_name ? markdown_cell(cell) : cell, " ");
    }
    text += is_heading ? "|\n|---|--:|--:|--:|--:|---|---|\n" : "|\n";
  }
  const std::string note = unlisted_note(comparison);
  text += concat("\n", note, note.empty() ? "" : "\n", "- Base: ", markdown_literal(request.base), ", ",
                 diff::frames_text(comparison.base_frames), "\n- New: ", markdown_literal(request.changed),
                 ", ", diff::frames_text(comparison.changed_frames), "\n");
  for (const std::string& line : diff::caveat_lines(comparison))
    text += concat("- ", markdown_sentence(line), "\n");
  return text;
}

}  // namespace sightline::cli
