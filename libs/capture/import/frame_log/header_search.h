#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"
#include "capture/import/frame_log/layout.h"

namespace sightline::frame_log {

struct FoundLog {
  // At its header.
  Table table;
  Layout layout;
  // From MangoHud's two lines about the system.
  std::vector<std::pair<std::string, std::string>> facts;
};

// Looks for a known header among the first rows, with each separator that spreadsheets use.
std::optional<FoundLog> find_header(std::string_view text);

// For a text without a known header that still looks like a logger's work: what it lacks.
std::optional<Error> explain_missing_header(std::string_view text);

}  // namespace sightline::frame_log
