#include "launch/launch_command.h"

#include "base/os/file.h"
#include "base/os/process.h"
#include "base/text.h"
#include "launch/checks.h"
#include "launch/environment.h"
#include "launch/installation.h"
#include "launch/words.h"

namespace sightline {
namespace {

bool is_layer_list(std::string_view name) {
  return name == "VK_INSTANCE_LAYERS" || name == "VK_ADD_LAYER_PATH" || name == "VK_LAYER_PATH";
}

}  // namespace

Result<std::string> terminal_command(const LaunchProfile& profile) {
  const auto program = check_program(profile.program);
  if (!program) return program.error();
  if (const auto options = effective_options(profile); !options) return options.error();

  const Options& options = profile.options;
  std::vector<std::string> words{installation_root() + "/bin/sightline"};
  const auto add_path = [&](const char* flag, const std::string& path) {
    if (!path.empty()) words.insert(words.end(), {flag, os::absolute_path(path)});
  };
  words.emplace_back(options.output.empty() ? "run" : "record");
  add_path("-o", options.output);
  if (options.output.empty()) add_path("--capture-dir", options.capture_directory);
  add_path("--working-dir", profile.working_directory);
  for (const OptionSpec& spec : option_specs()) {
    const std::string value = spec.print(options);
    if (spec.flag.empty() || value.empty()) continue;
    words.push_back(spec.value_name.empty() ? std::string(spec.flag) : concat(spec.flag, "=", value));
  }
  for (const std::string& entry : profile.variables) words.insert(words.end(), {"--env", entry});
  words.insert(words.end(),
               {"--", profile.program.find('/') == std::string::npos ? profile.program : *program});
  words.insert(words.end(), profile.arguments.begin(), profile.arguments.end());
  return join_words(words);
}

Result<std::string> steam_launch_options(const LaunchProfile& profile) {
  auto options = effective_options(profile);
  if (!options) return options.error();
  if (options->capture_directory.empty()) options->capture_directory = default_capture_directory();

  std::vector<std::string> chosen;
  // Steam may lack these, and without them the program would miss the layer or the monitor.
  for (const char* name : {"SIGHTLINE_RUNTIME_DIR", "VK_LAYER_PATH"}) {
    if (const std::string value = os::variable(name); !value.empty())
      chosen.push_back(concat(name, "=", value));
  }
  chosen.insert(chosen.end(), profile.variables.begin(), profile.variables.end());
  const auto environment = launch_environment(chosen, *options);
  if (!environment) return environment.error();

  std::string line;
  for (const auto& [name, value] : environment->variables) {
    line += concat(name, "=", quote_word(value));
    if (is_layer_list(name)) line += concat("${", name, ":+:$", name, "}");
    line += ' ';
  }
  return concat(line, "%command%", profile.arguments.empty() ? "" : " ", join_words(profile.arguments));
}

}  // namespace sightline
