#include "capture/import/chrome/event_reader.h"

#include <algorithm>

#include "base/text.h"
#include "capture/import/import_limits.h"
#include "capture/import/text_encoding.h"

namespace sightline::chrome {
namespace {

constexpr size_t kBatchBytes = size_t{1} << 20;
// With its index and the parser's copy, this much stays in a core's own cache.
constexpr size_t kStretchBytes = size_t{64} << 10;
constexpr size_t kLongestOpening = 64;

// The brace and the first key.
std::string_view opening_of(std::string_view event) {
  event = event.substr(0, kLongestOpening);
  return event.substr(0, event.find(':'));
}

uint64_t count_escaped_lines(std::string_view text) {
  uint64_t lines = 0;
  for (size_t start = 1; start + 1 < text.size();) {
    const size_t end = std::min(text.find("\\n", start), text.size());
    if (end > start && text[start] != '#') ++lines;
    start = end + 2;
  }
  return lines;
}

}  // namespace

Status EventReader::read(EventBatch& batch) {
  batch.events.clear();
  batch.arguments.clear();
  const size_t enough = position_ + kBatchBytes;
  while (!at_end() && position_ < enough && skip_separators()) {
    if (place_ == Place::kOutside) {
      enter_document();
    } else if (Status step = place_ == Place::kInObject ? read_member() : read_element(batch); !step) {
      return step;
    }
  }
  return {};
}

// Writers leave commas before the first event, after the last, and in pairs.
bool EventReader::skip_separators() {
  position_ = skip_blanks(text_, position_);
  while (position_ < text_.size() && text_[position_] == ',') position_ = skip_blanks(text_, position_ + 1);
  if (position_ < text_.size()) return true;
  findings_.is_cut = place_ != Place::kOutside && place_ != Place::kInBareList;
  place_ = Place::kEnd;
  return false;
}

void EventReader::enter_document() {
  const char letter = text_[position_];
  if (letter != '[' && letter != '{') {
    findings_.unread_bytes = text_.size() - position_;
    place_ = Place::kEnd;
    return;
  }
  findings_.has_event_list |= letter == '[';
  place_ = letter == '[' ? Place::kInList : Place::kInObject;
  object_start_ = position_++;
}

Status EventReader::stop_at(const Extent& fault) {
  if (fault.outcome == Extent::Outcome::kTooDeep) {
    return Error{concat("its JSON nests deeper than the limit of ", import_limits::kJsonDepth,
                        " levels at byte ", fault.end, "; no trace needs that, so check what wrote it")};
  }
  if (fault.outcome == Extent::Outcome::kCut) {
    findings_.is_cut = true;
  } else {
    if (!findings_.first_damage) findings_.first_damage = fault.end;
    findings_.unread_bytes = text_.size() - position_;
  }
  place_ = Place::kEnd;
  return {};
}

Status EventReader::read_member() {
  if (text_[position_] == '}') {
    ++position_;
    place_ = Place::kOutside;
    return {};
  }
  const Extent key_extent = measure_value(text_, position_);
  if (key_extent.outcome != Extent::Outcome::kWhole) return stop_at(key_extent);
  const std::string_view key = text_.substr(position_, key_extent.end - position_);
  const size_t colon = skip_blanks(text_, key_extent.end);
  const size_t start = skip_blanks(text_, colon + 1);
  if (colon < text_.size() && text_[colon] != ':') return stop_at({Extent::Outcome::kDamaged, colon});
  if (start >= text_.size()) return stop_at({Extent::Outcome::kCut, start});

  if (key == R"("traceEvents")" && text_[start] == '[') {
    findings_.has_event_list = true;
    place_ = Place::kInListOfObject;
    position_ = object_start_ = start + 1;
    return {};
  }
  if (key == R"("ph")" && text_[object_start_] == '{' && !findings_.has_event_list) {
    // The object is itself an event: the file has one on each line, and no brackets.
    findings_.has_event_list = true;
    place_ = Place::kInBareList;
    position_ = object_start_;
    return {};
  }
  const Extent extent = measure_value(text_, start);
  if (extent.outcome != Extent::Outcome::kWhole) return stop_at(extent);
  const std::string_view value = text_.substr(start, extent.end - start);
  if (key == R"("samples")" && skip_blanks(value, 1) + 1 < value.size())
    findings_.samples += extent.commas + 1;
  if (key == R"("systemTraceEvents")") findings_.system_trace_lines += count_escaped_lines(value);
  position_ = extent.end;
  return {};
}

// A guess, since a string or an argument can look the same.
size_t EventReader::guess_event_start(std::string_view opening, size_t from, size_t until) const {
  const std::string_view text = text_.substr(0, until);
  for (size_t found = text.find(opening, from); found != std::string_view::npos;
       found = text.find(opening, found + 1)) {
    const size_t before = text.find_last_not_of(" \t,", found - 1);
    if (text[before] == '}' || text[before] == '\n' || text[before] == '\r') return found;
  }
  return std::string_view::npos;
}

// Goes on at the next object that has a phase.
Status EventReader::skip_damaged_event(const Extent& fault) {
  if (findings_.damaged_events++ == 0) findings_.first_damage = position_;
  for (size_t from = position_ + 1;;) {
    const size_t start = guess_event_start("{", from, text_.size());
    if (start == std::string_view::npos) return stop_at(fault);
    const Extent extent = measure_value(text_, start);
    const bool has_phase = text_.substr(start, extent.end - start).find(R"("ph")") != std::string_view::npos;
    if (has_phase || extent.outcome == Extent::Outcome::kTooDeep) {
      position_ = start;
      return {};
    }
    from = extent.outcome == Extent::Outcome::kWhole ? extent.end : start + 1;
  }
}

// A stretch that starts at an event and parses as a list of objects also ends at one, which proves the guess.
bool EventReader::read_many_elements(EventBatch& batch) {
  if (position_ < one_by_one_until_ || opening_.empty()) return false;
  const size_t next = guess_event_start(opening_, position_ + kStretchBytes, position_ + 2 * kStretchBytes);
  one_by_one_until_ = position_ + kStretchBytes;
  if (next == std::string_view::npos) return false;
  std::string_view stretch = trim_blanks(text_.substr(position_, next - position_));
  if (stretch.ends_with(',')) stretch = trim_blanks(stretch.substr(0, stretch.size() - 1));
  if (!parser_.parse(stretch, batch)) return false;
  findings_.whole_until = position_ + stretch.size();
  position_ = next;
  return true;
}

void EventReader::parse_event(std::string_view event, EventBatch& batch) {
  if (parser_.parse(event, batch)) return;
  if (parser_.parse(parser_.keep(repair_json(event)), batch)) {
    if (to_valid_utf8(event) != event) ++findings_.events_with_bad_text;
  } else if (findings_.damaged_events++ == 0) {
    findings_.first_damage = position_;
  }
}

Status EventReader::read_element(EventBatch& batch) {
  if (text_[position_] == ']') {
    ++position_;
    place_ = place_ == Place::kInListOfObject ? Place::kInObject : Place::kOutside;
    return {};
  }
  if (read_many_elements(batch)) return {};

  const bool is_object = text_[position_] == '{';
  const std::string_view window = text_.substr(0, position_ + import_limits::kJsonEventBytes);
  const Extent extent = measure_value(window, position_);
  if (extent.outcome == Extent::Outcome::kCut && window.size() < text_.size()) {
    return Error{concat("its event at byte ", position_, " is larger than the limit of ",
                        import_limits::kJsonEventBytes >> 20, " MiB; record without such large arguments")};
  }
  if (extent.outcome == Extent::Outcome::kDamaged) return skip_damaged_event(extent);
  if (extent.outcome != Extent::Outcome::kWhole) return stop_at(extent);
  if (is_object) {
    const std::string_view event = text_.substr(position_, extent.end - position_);
    opening_ = opening_of(event);
    parse_event(event, batch);
  } else {
    ++findings_.other_values;
  }
  findings_.whole_until = position_ = extent.end;
  return {};
}

}  // namespace sightline::chrome
