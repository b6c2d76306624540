// A line of arguments as a POSIX shell would split it. Nothing is expanded: $HOME, ~ and * stay as they are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sightline {

// `subject` names the words in an error.
Result<std::vector<std::string>> split_words(std::string_view line, std::string_view subject = "arguments");

// Both split_words and a shell turn the result back into the same words.
std::string quote_word(std::string_view word);
std::string join_words(const std::vector<std::string>& words);

}  // namespace sightline
