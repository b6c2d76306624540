#include <algorithm>
#include <set>

#include "base/log.h"
#include "base/text.h"
#include "capture/pool/recovery.h"
#include "commands.h"
#include "launch/capture_parts.h"
#include "launch/foreground.h"
#include "launch/installation.h"

namespace sightline::cli {
namespace {

Result<ForegroundOutcome> launch(
    const LaunchProfile& profile,
    const std::function<void(const pb::ipc::CaptureStatus&)>& on_capture_change) {
  const auto prepared = prepare_launch(profile);
  if (!prepared) return prepared.error();
  auto outcome = run_in_foreground(*prepared, on_capture_change);
  if (outcome && outcome->status.signal != 0) {
    log::info(concat(os::file_name(profile.program), " ", outcome->status.describe(), "."));
  }
  return outcome;
}

std::string empty_capture_warning(const LaunchProfile& profile, const ForegroundOutcome& outcome) {
  if (outcome.vulkan_pids.empty()) return no_vulkan_warning(profile);
  return concat(os::file_name(profile.program),
                " used Vulkan, but the layer wrote nothing; its messages on standard error say why.");
}

Status save(const CaptureParts& parts, const LaunchProfile& profile, const ForegroundOutcome& outcome) {
  for (const Error& failure : recover_abandoned_captures().failures) {
    // Merging would take the part away from under a later try.
    if (failure.message.find(parts.directory()) != std::string::npos) return parts.keep(failure);
  }
  if (parts.is_empty()) {
    const std::string warning = empty_capture_warning(profile, outcome);
    log::warning(warning);
    if (const Status added = parts.add_warning(warning); !added) {
      parts.discard();
      return added.error();
    }
  }
  return parts.merge();
}

// Captures are named PROGRAM_PID_TIME.
bool belongs_to_one_of(std::string_view name, const std::set<uint32_t>& pids) {
  return std::any_of(pids.begin(), pids.end(), [&](uint32_t pid) {
    return name.find(concat("_", pid, "_")) != std::string_view::npos;
  });
}

}  // namespace

Result<int> record(LaunchProfile profile) {
  const std::string output = profile.options.output;
  if (output.empty()) return Error{"record needs a file to write; add -o FILE.sltrace."};
  const auto parts = CaptureParts::create(output);
  if (!parts) return parts.error();
  profile.options.output = parts->first_part();
  const auto outcome = launch(profile, [](const pb::ipc::CaptureStatus&) {});
  if (!outcome) {
    parts->discard();
    return outcome.error();
  }
  if (const Status saved = save(*parts, profile, *outcome); !saved) return saved.error();
  log::info(concat("Saved ", output));
  return outcome->status.as_shell_status();
}

Result<int> run(LaunchProfile profile) {
  std::string& directory = profile.options.capture_directory;
  directory = directory.empty() ? default_capture_directory() : os::absolute_path(directory);
  profile.options.output.clear();

  std::set<std::string, std::less<>> known_names;
  for (std::string& name : os::list_directory(directory)) known_names.insert(std::move(name));
  const auto announce = [&](const std::string& path) {
    known_names.emplace(os::file_name(path));
    log::info(concat("Saved ", path));
  };
  const auto outcome = launch(profile, [&](const pb::ipc::CaptureStatus& capture) {
    if (capture.state() == pb::ipc::STATE_SAVED) announce(capture.path());
  });
  if (!outcome) return outcome.error();

  for (const Error& failure : recover_abandoned_captures().failures) log::warning(failure.message);
  // Those that ended with their process, too late to be told of.
  for (const std::string& name : os::list_directory(directory)) {
    if (!known_names.contains(name) && belongs_to_one_of(name, outcome->vulkan_pids)) {
      announce(concat(directory, "/", name));
    }
  }
  if (outcome->never_used_vulkan) log::warning(no_vulkan_warning(profile));
  return outcome->status.as_shell_status();
}

}  // namespace sightline::cli
