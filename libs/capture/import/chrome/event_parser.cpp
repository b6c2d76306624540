#include "capture/import/chrome/event_parser.h"

#include <cstring>
#include <string>
#include <unordered_set>

#include "base/text.h"
#include "capture/import/chrome/json_tokens.h"
#include "capture/import/chrome/microseconds.h"
#include "capture/import/import_limits.h"
#include "capture/store/dictionary.h"

namespace sightline::chrome {
namespace {

// An object in the arguments becomes one argument for each member, "outer.inner", until keys are this long.
constexpr size_t kLongestKeyPath = 120;

ArgumentValue value_of_word(std::string_view word) {
  if (const auto integer = parse_number<int64_t>(word)) return *integer;
  if (word == "true" || word == "false") return word[0] == 't';
  // An integer beyond int64 is an id or an address, whose digits all matter.
  if (word.find_first_of(".eE") != std::string_view::npos) {
    if (const auto real = parse_number<double>(word)) return *real;
  }
  return word;
}

// A writer whose numbers are all floating-point gives thread 7 as 7.0.
inline std::string_view id_in(std::string_view text) {
  return text.ends_with(".0") && parse_number<double>(text) ? text.substr(0, text.size() - 2) : text;
}

void set_time(std::string_view text, int64_t& time, Event::Number& state) {
  if (text.empty()) return;
  const std::optional<int64_t> parsed = parse_microseconds(text);
  time = parsed.value_or(0);
  state = parsed ? Event::Number::kGiven : Event::Number::kUnreadable;
}

// Unlike string_view's ==, this compiles to a comparison of integers.
template <size_t Size>
bool is_key(std::string_view key, const char (&wanted)[Size]) {
  return key.size() == Size - 1 && std::memcmp(key.data(), wanted, Size - 1) == 0;
}

void set_rare_field(Event& event, std::string_view key, std::string_view text) {
  if (key == "id") {
    event.id = id_in(text);
  } else if (key == "s") {
    event.instant_scope = text.empty() ? 't' : text[0];
  } else if (key == "bp") {
    event.binds_to_enclosing = text == "e";
  } else if (key == "scope") {
    event.id_scope = text;
  } else if (key == "bind_id") {
    event.bind_id = text;
  } else if (key == "flow_in") {
    event.flow_in = text == "true" || text == "1";
  } else if (key == "flow_out") {
    event.flow_out = text == "true" || text == "1";
  }
}

[[gnu::always_inline]] inline void set_field(Event& event, std::string_view key, std::string_view text) {
  if (is_key(key, "ph")) {
    event.phase = text.size() == 1 ? text[0] : '?';
  } else if (is_key(key, "ts")) {
    set_time(text, event.time, event.has_time);
  } else if (is_key(key, "pid")) {
    event.pid = id_in(text);
  } else if (is_key(key, "tid")) {
    event.tid = id_in(text);
  } else if (is_key(key, "name")) {
    event.name = text;
  } else if (is_key(key, "cat")) {
    event.category = text;
  } else if (is_key(key, "dur")) {
    set_time(text, event.duration, event.has_duration);
  } else {
    set_rare_field(event, key, text);
  }
}

}  // namespace

// Each function returns false at the first thing that is not JSON. `depth` counts the brackets around a
// value.
class EventParser::Walker {
 public:
  bool walk(std::string_view objects, EventBatch& batch) {
    batch_ = &batch;
    end_ = objects.data() + objects.size();
    find_backslash(objects.data());
    if (!tokens_.start(objects)) return false;
    do {
      if (!read_event()) return false;
    } while (tokens_.take_if(','));
    return tokens_.at_end();
  }

  std::string_view keep(std::string_view text) { return {texts_.copy(text).data(), text.size()}; }

 private:
  void find_backslash(const char* from) {
    const void* found = std::memchr(from, '\\', static_cast<size_t>(end_ - from));
    next_backslash_ = found != nullptr ? static_cast<const char*>(found) : end_;
  }

  [[gnu::noinline]] bool read_escaped(std::string_view quoted, std::string_view& text) {
    find_backslash(quoted.data() + quoted.size());
    if (!tokens_.unescape(quoted, text)) return false;
    text = keep(text);
    return true;
  }

  [[gnu::always_inline]] bool read_string(std::string_view& text) {
    const std::string_view quoted = tokens_.take();
    text = {quoted.data() + 1, quoted.size() - 2};
    return next_backslash_ >= quoted.data() + quoted.size() || read_escaped(quoted, text);
  }

  template <class ReadValue>
  [[gnu::always_inline]] bool read_object(ReadValue read_value) {
    if (!tokens_.take_if('{')) return false;
    if (tokens_.take_if('}')) return true;
    do {
      std::string_view key;
      if (tokens_.peek() != '"' || !read_string(key) || !tokens_.take_if(':') || !read_value(key))
        return false;
    } while (tokens_.take_if(','));
    return tokens_.take_if('}');
  }

  // An array or object as JSON without blanks.
  [[gnu::noinline]] bool read_container(size_t depth, std::string_view& text) {
    const size_t outside = depth;
    compact_.clear();
    std::string_view token;
    const char* start = nullptr;
    do {
      if (tokens_.at_end()) return false;
      token = tokens_.take();
      if (start == nullptr) start = token.data();
      if ((token[0] == '[' || token[0] == '{') && ++depth > import_limits::kJsonDepth) return false;
      if (token[0] == ']' || token[0] == '}') --depth;
      compact_ += token;
    } while (depth != outside);
    if (token[0] != (*start == '[' ? ']' : '}')) return false;
    text = token.data() + 1 == start + compact_.size() ? std::string_view(start, compact_.size())
                                                       : keep(compact_);
    return true;
  }

  // The content of a string, and anything else as it is written.
  [[gnu::always_inline]] bool read_text(size_t depth, std::string_view& text) {
    const char first = tokens_.peek();
    if (first == '"') return read_string(text);
    if (first == '[' || first == '{') return read_container(depth, text);
    if (first == '\0' || first == ']' || first == '}' || first == ',' || first == ':') return false;
    text = tokens_.take();
    return true;
  }

  bool read_arguments(std::string_view path, size_t depth) {
    return depth < import_limits::kJsonDepth && read_object([&](std::string_view key) {
             return read_argument(path.empty() ? key : key_path(path, key), depth + 1);
           });
  }

  std::string_view key_path(std::string_view path, std::string_view key) {
    return *key_paths_.insert(compact_.assign(path).append(1, '.').append(key)).first;
  }

  bool read_argument(std::string_view key, size_t depth) {
    const char first = tokens_.peek();
    if (first == '{' && key.size() < kLongestKeyPath) return read_arguments(key, depth);
    std::string_view text;
    if (!read_text(depth, text)) return false;
    const bool is_word = first != '"' && first != '[' && first != '{';
    batch_->arguments.push_back({key, is_word ? value_of_word(text) : text});
    return true;
  }

  bool read_scoped_id(Event& event) {
    return read_object([&](std::string_view key) {
      event.id_is_local = key == "local";
      return read_text(2, event.id);
    });
  }

  [[gnu::always_inline]] bool read_field(Event& event, std::string_view key) {
    const char first = tokens_.peek();
    if (first == 'n') {
      // null, which is as good as absent.
      tokens_.take();
      return true;
    }
    if (is_key(key, "args")) return first == '{' ? read_arguments("", 1) : read_argument(key, 1);
    if (first == '{' && key == "id2") return read_scoped_id(event);
    std::string_view text;
    if (!read_text(1, text)) return false;
    set_field(event, key, text);
    return true;
  }

  bool read_event() {
    Event& event = batch_->events.emplace_back();
    const size_t first_argument = batch_->arguments.size();
    if (!read_object([&](std::string_view key) { return read_field(event, key); })) return false;
    event.argument_count = static_cast<uint32_t>(batch_->arguments.size() - first_argument);
    if (event.argument_count != 0) event.first_argument = static_cast<uint32_t>(first_argument);
    return true;
  }

  JsonTokens tokens_;
  EventBatch* batch_ = nullptr;
  const char* end_ = nullptr;
  // Strings that end before it need no unescaping.
  const char* next_backslash_ = nullptr;
  std::string compact_;
  std::unordered_set<std::string> key_paths_;
  Arena<char> texts_;
};

EventParser::EventParser() : walker_(std::make_unique<Walker>()) {}

EventParser::~EventParser() = default;

bool EventParser::parse(std::string_view objects, EventBatch& batch) {
  const size_t events = batch.events.size();
  const size_t arguments = batch.arguments.size();
  if (walker_->walk(objects, batch)) return true;
  batch.events.resize(events);
  batch.arguments.resize(arguments);
  return false;
}

std::string_view EventParser::keep(std::string_view text) {
  return walker_->keep(text);
}

}  // namespace sightline::chrome
