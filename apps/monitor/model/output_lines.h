// Turns a program's bytes into a bounded number of short lines, without a terminal's escape sequences.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace sightline::monitor {

class OutputLines {
 public:
  static constexpr size_t kMostLines = 2000;
  // A longer one is broken.
  static constexpr size_t kLongestLine = 500;

  void append(std::string_view bytes);
  uint64_t finished_count() const { return finished_count_; }
  const std::string& unfinished() const { return line_; }
  // The last `count` finished lines, as far as they are kept, and the unfinished one. Each is printable.
  std::string tail(uint64_t count = kMostLines) const;

 private:
  enum class Escape : uint8_t { kNone, kBegun, kParameters };

  bool swallows(char byte);
  void finish_line();

  std::deque<std::string> finished_;
  uint64_t finished_count_ = 0;
  std::string line_;
  Escape escape_ = Escape::kNone;
  // After a carriage return, as in a progress display, the next text replaces the line.
  bool at_line_start_ = false;
};

}  // namespace sightline::monitor
