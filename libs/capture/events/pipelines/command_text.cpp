#include "capture/events/pipelines/command_text.h"

#include "base/text.h"

namespace sightline::command_text {
namespace {

void begin_line(std::string& out, Line type, uint64_t number) {
  out += static_cast<char>(type);
  append(out, number);
}

}  // namespace

void begin(std::string& out, Scope scope, bool is_incomplete) {
  out.clear();
  begin_line(out, Line::kHeader, static_cast<uint64_t>(scope));
  out += is_incomplete ? "\t-\n" : "\n";
}

void add_pipeline(std::string& out, uint64_t id) {
  begin_line(out, Line::kPipeline, id);
  out += '\n';
}

void add_statistics(std::string& out, uint32_t bits, std::span<const uint64_t> values) {
  begin_line(out, Line::kStatistics, bits);
  for (const uint64_t value : values) {
    out += '\t';
    append(out, value);
  }
  out += '\n';
}

void add_absence(std::string& out, Absence absence) {
  if (absence == Absence::kNone) return;
  begin_line(out, Line::kAbsence, static_cast<uint64_t>(absence));
  out += '\n';
}

void add_line(std::string& out, Line type, std::string_view key, std::string_view value) {
  out += static_cast<char>(type);
  out += key;
  if (!value.empty()) out.append("\t").append(value);
  out += '\n';
}

}  // namespace sightline::command_text
