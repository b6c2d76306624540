#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "capture/import/chrome/event_parser.h"
#include "capture/import/chrome/json_text.h"

namespace sightline::chrome {

// Finds the events in a file, however it is wrapped, and keeps every whole one of a cut or damaged file.
class EventReader {
 public:
  // What it met besides events.
  struct Findings {
    bool has_event_list = false;
    bool is_cut = false;
    // Where the last whole event ends.
    size_t whole_until = 0;
    std::optional<size_t> first_damage;
    uint64_t damaged_events = 0;
    uint64_t events_with_bad_text = 0;
    uint64_t other_values = 0;
    uint64_t samples = 0;
    uint64_t system_trace_lines = 0;
    uint64_t unread_bytes = 0;
  };

  EventReader(std::string_view text, size_t start) : text_(text), position_(start) {}

  // Replaces the batch with the events of the next megabyte or so.
  Status read(EventBatch& batch);
  bool at_end() const { return place_ == Place::kEnd; }
  size_t position() const { return position_; }
  const Findings& findings() const { return findings_; }

 private:
  enum class Place : uint8_t { kOutside, kInObject, kInList, kInListOfObject, kInBareList, kEnd };

  bool skip_separators();
  void enter_document();
  Status read_member();
  Status read_element(EventBatch& batch);
  bool read_many_elements(EventBatch& batch);
  void parse_event(std::string_view event, EventBatch& batch);
  size_t guess_event_start(std::string_view opening, size_t from, size_t until) const;
  Status skip_damaged_event(const Extent& fault);
  Status stop_at(const Extent& fault);

  std::string_view text_;
  size_t position_;
  Place place_ = Place::kOutside;
  // Where the object that holds "traceEvents" would start.
  size_t object_start_ = 0;
  // How the latest event began, such as {"name".
  std::string_view opening_;
  size_t one_by_one_until_ = 0;
  EventParser parser_;
  Findings findings_;
};

}  // namespace sightline::chrome
