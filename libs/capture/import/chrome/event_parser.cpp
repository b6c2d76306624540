#include "capture/import/chrome/event_parser.h"

#include <simdjson.h>

#include <algorithm>
#include <string>
#include <unordered_set>

#include "base/text.h"
#include "capture/import/chrome/json_text.h"
#include "capture/import/chrome/microseconds.h"
#include "capture/import/import_limits.h"
#include "capture/store/dictionary.h"

namespace sightline::chrome {
namespace {

namespace ondemand = simdjson::ondemand;

// An object in the arguments becomes one argument for each member, "outer.inner", until keys are this long.
constexpr size_t kLongestKeyPath = 120;

// A token runs up to the next one.
std::string_view token_of(ondemand::value& value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() && static_cast<uint8_t>(token.back()) <= ' ') token.remove_suffix(1);
  return token;
}

ArgumentValue value_of_word(std::string_view word) {
  if (const auto integer = parse_number<int64_t>(word)) return *integer;
  if (word == "true" || word == "false") return word[0] == 't';
  // An integer beyond int64 is an id or an address, whose digits all matter.
  if (word.find_first_of(".eE") != std::string_view::npos) {
    if (const auto real = parse_number<double>(word)) return *real;
  }
  return word;
}

void set_time(std::string_view text, int64_t& time, Event::Number& state) {
  if (text.empty()) return;
  const std::optional<int64_t> parsed = parse_microseconds(text);
  time = parsed.value_or(0);
  state = parsed ? Event::Number::kGiven : Event::Number::kUnreadable;
}

}  // namespace

// Each function returns false at the first thing that is not JSON.
class EventParser::Walker {
 public:
  bool walk(std::string_view objects, EventBatch& batch) {
    source_ = objects;
    batch_ = &batch;
    has_escapes_ = objects.find('\\') != std::string_view::npos;
    padded_.assign(1, '[').append(objects).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document;
    ondemand::array elements;
    if (parser_.iterate(padded_.data(), objects.size() + 2, padded_.size()).get(document) ||
        document.get_array().get(elements)) {
      return false;
    }
    for (auto element : elements) {
      ondemand::object object;
      if (element.get_object().get(object) || !read_event(object)) return false;
    }
    // A place is left if the array closed before the text ended.
    return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

  std::string_view keep(std::string_view text) { return {texts_.copy(text).data(), text.size()}; }

 private:
  std::string_view in_source(const char* padded, size_t size) const {
    return {source_.data() + (padded - padded_.data() - 1), size};
  }

  template <class Visit>
  bool for_each_member(ondemand::object& object, Visit visit) {
    for (auto member : object) {
      ondemand::field field;
      if (std::move(member).get(field)) return false;
      const char* start = field.key().raw();
      const char* end = start;
      while (*end != '"' && *end != '\\') ++end;
      std::string_view key = in_source(start, static_cast<size_t>(end - start));
      if (*end == '\\') {
        if (field.unescaped_key().get(key)) return false;
        key = keep(key);
      }
      if (!visit(key, field.value())) return false;
    }
    return true;
  }

  // An array or object as compact JSON.
  bool read_container(ondemand::value& value, size_t depth, std::string_view& text) {
    std::string_view raw;
    if (simdjson::to_json_string(value).get(raw) || raw.data() + raw.size() > &padded_[source_.size() + 1]) {
      return false;
    }
    const size_t depth_left = import_limits::kJsonDepth - depth;
    if (raw.size() > 2 * depth_left && measure_value(raw, 0, depth_left).outcome != Extent::Outcome::kWhole) {
      return false;
    }
    text = in_source(raw.data(), raw.size());
    if (std::none_of(raw.begin(), raw.end(),
                     [](char letter) { return static_cast<uint8_t>(letter) <= ' '; })) {
      return true;
    }
    compact_.resize(raw.size() + simdjson::SIMDJSON_PADDING);
    size_t size = 0;
    if (simdjson::minify(raw.data(), raw.size(), compact_.data(), size)) return false;
    text = keep({compact_.data(), size});
    return true;
  }

  // The content of a string, and anything else as it is written. `depth` counts the brackets around it.
  bool read_text(ondemand::value& value, std::string_view token, size_t depth, std::string_view& text) {
    if (token.empty() || token.data() > &padded_[source_.size()]) return false;
    switch (token[0]) {
      case '"':
        if (has_escapes_ && token.find('\\') != std::string_view::npos) {
          if (value.get_string().get(text)) return false;
          text = keep(text);
          return true;
        }
        text = in_source(token.data() + 1, token.size() - 2);
        // Consuming it here spares simdjson from finding out how to skip it.
        return !value.get_raw_json_string().error();
      case '[':
      case '{':
        return read_container(value, depth, text);
      case ']':
      case '}':
      case ',':
      case ':':
        return false;
      default:
        text = in_source(token.data(), token.size());
        return true;
    }
  }

  bool read_argument(std::string_view key, ondemand::value& value, size_t depth) {
    const std::string_view token = token_of(value);
    if (token == "{" && key.size() < kLongestKeyPath) return read_arguments(key, value, depth + 1);
    std::string_view text;
    if (!read_text(value, token, depth, text)) return false;
    const bool is_word = token[0] != '"' && token[0] != '[' && token[0] != '{';
    batch_->arguments.push_back({key, is_word ? value_of_word(text) : text});
    return true;
  }

  bool read_arguments(std::string_view path, ondemand::value& value, size_t depth) {
    ondemand::object object;
    if (depth > import_limits::kJsonDepth || value.get_object().get(object)) return false;
    return for_each_member(object, [&](std::string_view key, ondemand::value& member) {
      if (!path.empty()) key = *key_paths_.insert(path_.assign(path).append(1, '.').append(key)).first;
      return read_argument(key, member, depth);
    });
  }

  bool read_scoped_id(ondemand::value& value, Event& event) {
    ondemand::object object;
    if (value.get_object().get(object)) return false;
    return for_each_member(object, [&](std::string_view key, ondemand::value& member) {
      event.id_is_local = key == "local";
      return read_text(member, token_of(member), 2, event.id);
    });
  }

  static void set_field(Event& event, std::string_view key, std::string_view text) {
    if (key == "ph") {
      event.phase = text.size() == 1 ? text[0] : '?';
    } else if (key == "ts") {
      set_time(text, event.time, event.has_time);
    } else if (key == "pid") {
      event.pid = text;
    } else if (key == "tid") {
      event.tid = text;
    } else if (key == "name") {
      event.name = text;
    } else if (key == "cat") {
      event.category = text;
    } else if (key == "dur") {
      set_time(text, event.duration, event.has_duration);
    } else if (key == "id") {
      event.id = text;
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

  bool read_event(ondemand::object& object) {
    Event& event = batch_->events.emplace_back();
    const size_t first_argument = batch_->arguments.size();
    const bool read = for_each_member(object, [&](std::string_view key, ondemand::value& value) {
      const std::string_view token = token_of(value);
      if (token == "null") return true;
      if (key == "args") return token == "{" ? read_arguments("", value, 2) : read_argument(key, value, 1);
      if (token == "{" && key == "id2") return read_scoped_id(value, event);
      std::string_view text;
      if (!read_text(value, token, 1, text)) return false;
      set_field(event, key, text);
      return true;
    });
    event.argument_count = static_cast<uint32_t>(batch_->arguments.size() - first_argument);
    if (event.argument_count != 0) event.first_argument = static_cast<uint32_t>(first_argument);
    return read;
  }

  ondemand::parser parser_;
  std::string_view source_;
  EventBatch* batch_ = nullptr;
  bool has_escapes_ = false;
  // The source in brackets, with the room after it that simdjson reads into.
  std::string padded_;
  std::string compact_;
  std::string path_;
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
