#include "launch/words.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sightline {
namespace {

bool is_one_of(char character, std::string_view set) {
  return set.find(character) != std::string_view::npos;
}

bool needs_no_quotes(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         is_one_of(c, "_-+=.,:/@%");
}

}  // namespace

Result<std::vector<std::string>> split_words(std::string_view line, std::string_view subject) {
  std::vector<std::string> words;
  bool in_word = false;
  const auto word = [&]() -> std::string& {
    if (!std::exchange(in_word, true)) words.emplace_back();
    return words.back();
  };
  char quote = '\0';
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool escapes = c == '\\' && quote != '\'' && i + 1 < line.size() &&
                         (quote == '\0' || is_one_of(line[i + 1], "$`\"\\\n"));
    if (escapes) {
      if (line[++i] != '\n') word() += line[i];
    } else if (quote != '\0' && c == quote) {
      quote = '\0';
    } else if (quote == '\0' && is_one_of(c, "'\"")) {
      quote = c;
      word();
    } else if (quote == '\0' && is_one_of(c, " \t\n")) {
      in_word = false;
    } else {
      word() += c;
    }
  }
  if (quote != '\0') {
    return Error{concat("The ", subject, " open a ", quote == '"' ? "double" : "single",
                        " quote that never closes; close it, or put a backslash before it.")};
  }
  return words;
}

std::string quote_word(std::string_view word) {
  if (!word.empty() && std::all_of(word.begin(), word.end(), needs_no_quotes)) return std::string(word);
  std::string quoted = "'";
  for (const char& c : word) quoted += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
  return quoted + "'";
}

std::string join_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += concat(line.empty() ? "" : " ", quote_word(word));
  return line;
}

}  // namespace sightline
