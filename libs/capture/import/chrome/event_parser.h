#pragma once

#include <memory>
#include <string_view>

#include "capture/import/chrome/event.h"

namespace sightline::chrome {

// Turns JSON into events. Only its source file includes simdjson, which is slow to compile.
class EventParser {
 public:
  EventParser();
  ~EventParser();

  // `objects` are JSON objects with commas between them. Their texts point into it or into the parser.
  // Appends all of them, or none if the text is anything else.
  bool parse(std::string_view objects, EventBatch& batch);
  // A copy that lasts as long as the parser.
  std::string_view keep(std::string_view text);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace sightline::chrome
