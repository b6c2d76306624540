#include "monitor/model/output_lines.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sightline::monitor {
namespace {

constexpr size_t kTabWidth = 8;
constexpr size_t kLongestCharacter = 4;

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0) == 0x80;
}

}  // namespace

void OutputLines::append(std::string_view bytes) {
  for (const char byte : bytes) {
    if (byte == '\n') {
      escape_ = Escape::kNone;
      finish_line();
    } else if (byte == '\r') {
      at_line_start_ = true;
    } else if (!swallows(byte)) {
      if (std::exchange(at_line_start_, false)) line_.clear();
      if (line_.size() >= kLongestLine + (continues_character(byte) ? kLongestCharacter : 0)) finish_line();
      if (byte == '\t') {
        line_.append(kTabWidth - line_.size() % kTabWidth, ' ');
      } else {
        line_ += byte;
      }
    }
  }
}

bool OutputLines::swallows(char byte) {
  switch (escape_) {
    case Escape::kNone:
      if (byte != '\033') return false;
      escape_ = Escape::kBegun;
      break;
    case Escape::kBegun:
      escape_ = byte == '[' ? Escape::kParameters : Escape::kNone;
      break;
    case Escape::kParameters:
      if (byte < ' ' || byte > '?') escape_ = Escape::kNone;
      break;
  }
  return true;
}

std::string OutputLines::tail(uint64_t count) const {
  std::string text;
  for (size_t i = finished_.size() - std::min<uint64_t>(count, finished_.size()); i < finished_.size(); ++i) {
    text += to_printable(finished_[i]) + '\n';
  }
  return text + to_printable(line_);
}

void OutputLines::finish_line() {
  ++finished_count_;
  finished_.push_back(std::exchange(line_, {}));
  if (finished_.size() > kMostLines) finished_.pop_front();
}

}  // namespace sightline::monitor
