#include "launch/diagnostics.h"

#include <algorithm>
#include <set>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/os/replacement_file.h"
#include "base/os/runtime_directory.h"
#include "base/text.h"
#include "ipc/discovery.h"
#include "launch/installation.h"
#include "launch/loader_manifests.h"
#include "launch/os/process_facts.h"
#include "launch/os/system_facts.h"
#include "launch/words.h"

namespace sightline {
namespace {

constexpr size_t kLongestLog = size_t{256} << 10;
// Striking a value such as "1" would ruin the text and hide nothing.
constexpr size_t kShortestSecret = 6;
constexpr std::string_view kWithheld = "(withheld)";

constexpr std::string_view kGraphicsPrefixes[] = {"VK_",
                                                  "VKPROF_",
                                                  "SIGHTLINE_",
                                                  "MESA_",
                                                  "LIBGL_",
                                                  "__GLX_",
                                                  "DXVK_",
                                                  "VKD3D_",
                                                  "WINE",
                                                  "DISPLAY",
                                                  "WAYLAND_DISPLAY",
                                                  "LD_PRELOAD",
                                                  "LD_LIBRARY_PATH",
                                                  "QT_QPA_PLATFORM",
                                                  "XDG_SESSION_TYPE",
                                                  "XDG_CURRENT_DESKTOP"};
constexpr std::string_view kSecretWords[] = {"token", "secret", "pass",    "key",    "auth",
                                             "cred",  "cookie", "private", "ticket", "licen"};

bool is_named_like_secret(std::string_view name) {
  const std::string lower = to_lower(name);
  return name != "SIGHTLINE_KEYS" &&
         std::any_of(std::begin(kSecretWords), std::end(kSecretWords),
                     [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

bool concerns_graphics(std::string_view name) {
  return !is_named_like_secret(name) &&
         std::any_of(std::begin(kGraphicsPrefixes), std::end(kGraphicsPrefixes),
                     [&](std::string_view prefix) { return name.starts_with(prefix); });
}

class DiagnosticsText {
 public:
  void begin(std::string_view title) { text_ += concat("\n== ", title, " ==\n"); }
  void add(std::string_view key, std::string_view value) { text_ += concat(key, ": ", value, "\n"); }

  void add_variables(const std::vector<std::string>& entries, bool name_the_rest) {
    for (const auto& [name, value] : to_variables(entries)) {
      if (is_named_like_secret(name) && value.size() >= kShortestSecret) secrets_.insert(value);
      const bool is_shown = concerns_graphics(name);
      if (is_shown || name_the_rest)
        text_ += concat(name, "=", is_shown ? std::string_view(value) : kWithheld, "\n");
    }
  }

  void add_log(std::string_view log) {
    // At a line's start, so that no secret is cut in two and missed.
    if (log.size() > kLongestLog)
      log.remove_prefix(std::min(log.find('\n', log.size() - kLongestLog), log.size()));
    text_ += concat(log, "\n");
  }

  std::string finish() {
    // Backwards, so that a secret goes before one that it begins with.
    for (auto secret = secrets_.rbegin(); secret != secrets_.rend(); ++secret) {
      for (size_t at = 0; (at = text_.find(*secret, at)) != std::string::npos; at += kWithheld.size()) {
        text_.replace(at, secret->size(), kWithheld);
      }
    }
    std::string printable;
    for (const std::string_view line : split(text_, '\n')) printable += to_printable(line) + "\n";
    return printable;
  }

 private:
  std::string text_ =
      "Sightline diagnostics. Paths and program output appear below; read them before sharing.\n";
  std::set<std::string> secrets_;
};

void describe_installation(DiagnosticsText& text) {
  const auto text_or_error = [](const Result<std::string>& found) {
    return found ? *found : found.error().message;
  };
  text.begin("Sightline");
  text.add("Version", SIGHTLINE_VERSION);
  text.add("Written", os::time_for_file_name());
  text.add("Layer manifest", text_or_error(find_layer_directory()));
  text.add("Runtime directory", text_or_error(os::runtime_directory()));
  text.begin("System");
  for (const auto& [key, value] : os::system_facts()) text.add(key, value);
  text.begin("Graphics variables");
  text.add_variables(os::environment(), false);

  const LoaderManifests manifests = read_loader_manifests(to_variables(os::environment()));
  text.begin("Vulkan drivers");
  for (const Manifest& driver : manifests.drivers) text.add(driver.path, driver.library);
  text.begin("Vulkan layers");
  for (const Manifest& layer : manifests.layers)
    text.add(layer.name + (layer.is_implicit ? " (implicit)" : ""), layer.path);
}

void describe_launch(DiagnosticsText& text, const LaunchProfile& launch) {
  text.begin("Launch of " + launch.program);
  text.add("Arguments", join_words(launch.arguments));
  text.add("Working directory", launch.working_directory);
  for (const OptionSpec& spec : option_specs()) {
    const std::string value = spec.print(launch.options);
    if (!value.empty() && concerns_graphics(spec.variable)) text.add(spec.variable, value);
  }
  text.add_variables(launch.variables, true);
}

void describe_process(DiagnosticsText& text, const os::ProcessFacts& process) {
  text.begin(concat("Process ", process.pid, ", ", process.name));
  text.add("State",
           concat(process.is_stopped ? "stopped" : "running", process.tracer != 0 ? ", debugged" : "",
                  process.is_32_bit ? ", 32-bit" : "", process.has_raised_rights ? ", set-uid" : ""));
  for (const std::string& library : process.libraries) {
    const std::string name = to_lower(os::file_name(library));
    if (name.find("vk") != std::string::npos || name.find("vulkan") != std::string::npos)
      text.add("Loaded", library);
  }
  text.add_variables(process.environment, false);
}

}  // namespace

Status save_diagnostics(const std::string& path, const DiagnosticsRequest& request) {
  auto file = os::ReplacementFile::create(path);
  if (!file) return file.error();
  DiagnosticsText text;
  describe_installation(text);
  for (const LaunchProfile& launch : request.launches) describe_launch(text, launch);
  std::set<uint32_t> pids(request.processes.begin(), request.processes.end());
  if (const auto targets = find_targets()) {
    for (const TargetAddress& target : *targets) pids.insert(target.pid);
  }
  for (const uint32_t pid : pids) {
    if (const auto process = os::read_process_facts(pid)) describe_process(text, *process);
  }
  for (const DiagnosticsRequest::Log& log : request.logs) {
    text.begin(log.title);
    text.add_log(log.text);
  }
  const Status written = file->append(text.finish());
  return written ? file->commit() : written;
}

}  // namespace sightline
