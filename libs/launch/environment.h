// The variables through which a child gets the layer. Nothing outside the child is changed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "launch/profile.h"

namespace sightline {

using Variables = std::map<std::string, std::string, std::less<>>;

// From entries of the form NAME=VALUE. Of two with one name the later wins.
Variables to_variables(const std::vector<std::string>& entries);
std::vector<std::string> to_entries(const Variables& variables);
// Empty when unset.
std::string value_of(const Variables& variables, std::string_view name);

// For LaunchProfile::variables, from text such as `A=1 B="two words"`, on one line or several. It is quoted
// as in a shell, and nothing is expanded. join_words() gives the text back.
Result<std::vector<std::string>> parse_variables(std::string_view text);

// The profile's options, changed by those of its variables that stand for one. Checks all its variables.
Result<Options> effective_options(const LaunchProfile& profile);

// For a list with colons.
void put_first(std::string& list, std::string_view entry);

// Entries are NAME=VALUE. The user's layers are kept, below ours. The options replace every inherited
// SIGHTLINE_ setting, so a variable left over in a shell cannot start or redirect a capture.
std::vector<std::string> child_environment(const std::vector<std::string>& inherited, const Options& options,
                                           const std::string& layer_directory);

struct LaunchEnvironment {
  Variables variables;
  // Something that the user should know.
  std::optional<std::string> note;
};

// The same with this installation's layer, and with what companions.h adds. A replayable launch records into
// the options' capture directory.
Result<LaunchEnvironment> launch_environment(const std::vector<std::string>& inherited,
                                             const Options& options);

}  // namespace sightline
