// Turns the texts of one queue's commands into arguments, and follows the state from one to the next.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "capture/events/pipelines/command_text.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

class CommandReader {
 public:
  static bool understands(std::string_view text) {
    return text.starts_with(static_cast<char>(command_text::Line::kHeader));
  }

  // Appends to `arguments`, which last as long as `text` and until the next call. The first time that
  // something is missing for a reason that the user can mend, `sink` gets a warning.
  void read(std::string_view text, uint32_t sequence, std::vector<Argument>& arguments, TimelineSink& sink);

 private:
  using State = std::map<std::string, std::string, std::less<>>;

  static void change(State& state, std::string_view key, std::string_view value);
  void warn_once(std::string_view warning, TimelineSink& sink);

  std::array<State, command_text::kScopes> states_;
  // No change has been missed since the state was last forgotten.
  bool knows_state_ = false;
  uint32_t sequence_ = 0;
  std::vector<std::string_view> warned_;
};

}  // namespace sightline
