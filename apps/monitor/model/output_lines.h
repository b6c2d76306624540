// Turns a program's bytes into a bounded number of short lines, without a terminal's escape sequences.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace sightline::monitor {

class OutputLines {
 public:
  static constexpr size_t kMostLines = 2000;
  // A longer one is broken.
  static constexpr size_t kLongestLine = 500;

  void append(std::string_view bytes);
  // The lines that were finished since the last call; of a flood, the last kMostLines.
  std::deque<std::string> take_finished() { return std::exchange(finished_, {}); }
  const std::string& unfinished() const { return line_; }

 private:
  enum class Escape : uint8_t { kNone, kBegun, kParameters };

  bool swallows(char byte);
  void finish_line();

  std::deque<std::string> finished_;
  std::string line_;
  Escape escape_ = Escape::kNone;
  // After a carriage return, as in a progress display, the next text replaces the line.
  bool at_line_start_ = false;
};

}  // namespace sightline::monitor
