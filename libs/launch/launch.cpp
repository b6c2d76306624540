#include "launch/launch.h"

#include "base/os/process.h"
#include "base/os/replacement_file.h"
#include "base/os/runtime_directory.h"
#include "base/text.h"
#include "launch/checks.h"
#include "launch/environment.h"
#include "launch/installation.h"

namespace sightline {
namespace {

Status check_destinations(const Options& options) {
  if (!options.output.empty()) return os::check_replaceable(options.output);
  // Captures on request need the socket.
  if (const auto runtime = os::runtime_directory(); !runtime) return runtime.error();
  return options.capture_directory.empty() ? Status() : prepare_capture_directory(options.capture_directory);
}

}  // namespace

Result<Launch> prepare_launch(const LaunchProfile& profile) {
  const auto executable = check_program(profile.program);
  if (!executable) return executable.error();
  if (const Status usable = check_working_directory(profile.working_directory); !usable)
    return usable.error();
  if (const Status usable = check_destinations(profile.options); !usable) return usable.error();
  const auto layer_directory = find_layer_directory();
  if (!layer_directory) return layer_directory.error();

  Options options = profile.options;
  options.launch_token = concat(os::random_id());
  os::Command command{*executable, profile.arguments,
                      child_environment(os::environment(), options, *layer_directory),
                      profile.working_directory};
  // Programs find their files through argv[0], and a relative one would be wrong in another directory.
  const bool moves = !profile.working_directory.empty();
  command.arguments.insert(command.arguments.begin(), moves ? *executable : profile.program);
  if (moves) {
    std::erase_if(command.environment, [](const std::string& entry) { return entry.starts_with("PWD="); });
    command.environment.push_back("PWD=" + os::absolute_path(profile.working_directory));
  }
  return Launch{std::move(command), options.launch_token};
}

std::string no_vulkan_warning(const LaunchProfile& profile) {
  return concat(os::file_name(profile.program), " never used Vulkan, so there was nothing to capture; ",
                profile.options.api == Api::kOpenGl ? "check that Mesa's Zink driver is installed."
                                                    : "if it draws with OpenGL, set the API to opengl.");
}

}  // namespace sightline
