#include "capture/import/frame_log/header_search.h"

#include <functional>

#include "base/text.h"
#include "capture/import/text_encoding.h"

namespace sightline::frame_log {
namespace {

constexpr size_t kRowsAboveHeader = 100;
constexpr size_t kBytesAboveHeader = size_t{64} << 10;
constexpr size_t kMostColumns = 2000;

// Calls `visit` with each of the first rows as a header, until it returns true.
void for_each_possible_header(std::string_view text, const std::function<bool(Table&)>& visit) {
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader reader(text, separator);
    for (size_t row = 0; row < kRowsAboveHeader && reader.position() < kBytesAboveHeader && reader.next_row();
         ++row) {
      if (reader.cells().size() > kMostColumns) continue;
      if (Table table(reader); visit(table)) return;
    }
  }
}

std::vector<std::pair<std::string, std::string>> system_facts(Table table) {
  const std::pair<std::string_view, std::string_view> known[] = {{"os", "System"},
                                                                 {"cpu", "CPU"},
                                                                 {"gpu", "GPU"},
                                                                 {"ram", "Memory (KiB)"},
                                                                 {"kernel", "Kernel"},
                                                                 {"driver", "Driver"},
                                                                 {"cpuscheduler", "CPU governor"}};
  std::vector<std::pair<std::string, std::string>> facts;
  if (!table.next_row()) return facts;
  if (Table next(table.reader()); recognize_layout(next)) return facts;
  if (table.row_has_extra_cells()) {
    // A name held a comma, and there is no telling which.
    std::string line;
    for (const std::string_view cell : table.reader().cells()) line += concat(line.empty() ? "" : ", ", cell);
    return {{"System", decode_spreadsheet_text(line)}};
  }
  for (const auto& [name, title] : known) {
    const std::string_view value = table.text(table.find({name}));
    if (!value.empty()) facts.emplace_back(title, decode_spreadsheet_text(value));
  }
  return facts;
}

bool names_system_facts(Table& table) {
  return table.find({"os"}) && table.find({"cpu"}) && table.find({"gpu"});
}

}  // namespace

std::optional<FoundLog> find_header(std::string_view text) {
  std::optional<FoundLog> found;
  std::vector<std::pair<std::string, std::string>> facts;
  for_each_possible_header(text, [&](Table& table) {
    if (auto layout = recognize_layout(table)) {
      found = {table, std::move(*layout), facts};
    } else if (names_system_facts(table)) {
      facts = system_facts(table);
    }
    return found.has_value();
  });
  return found;
}

std::optional<Error> explain_missing_header(std::string_view text) {
  std::optional<Error> error;
  for_each_possible_header(text, [&](Table& table) {
    if (table.find({"averagefps"}) && table.find({"1minfps"})) {
      error = {
          "it is MangoHud's summary, which has no frames; open the log beside it, without \"_summary\" in "
          "its name"};
    } else if (names_system_facts(table) ||
               table.find({"swapchainaddress", "presentmode", "cpuload", "gpuload"})) {
      error = {
          "it looks like a frame log, but no header names a column of frame times (MsBetweenPresents, "
          "FrameTime or frametime); use the file as the logger wrote it"};
    }
    return error.has_value();
  });
  return error;
}

}  // namespace sightline::frame_log
