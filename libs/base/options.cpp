#include "base/options.h"

#include <array>

#include "base/os/process.h"
#include "base/text.h"

namespace sightline {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 3> kModes = {"frame", "trace", "stream"};
constexpr std::array<std::string_view, 2> kDetails = {"pass", "draw"};
constexpr std::array<std::string_view, 3> kDelimiters = {"auto", "present", "submit"};
constexpr std::array<std::string_view, 4> kApis = {"auto", "vulkan", "opengl", "d3d"};
constexpr std::array<std::string_view, 2> kTimedCalls = {"default", "all"};

template <class Enum, auto member, const auto& names>
bool parse_choice(std::string_view text, Options& options) {
  const std::string lower = to_lower(text);
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] != lower) continue;
    options.*member = static_cast<Enum>(i);
    return true;
  }
  return false;
}

template <auto member, const auto& names>
std::string print_choice(const Options& options) {
  const std::optional value = options.*member;
  if (!value || options.*member == Options{}.*member) return {};
  return std::string(names[static_cast<size_t>(*value)]);
}

template <auto member, uint64_t smallest, uint64_t largest>
bool parse_count(std::string_view text, Options& options) {
  const auto count = parse_number<uint64_t>(text);
  if (!count || *count < smallest || *count > largest) return false;
  options.*member = *count;
  return true;
}

template <auto member>
std::string print_count(const Options& options) {
  const std::optional value = options.*member;
  return !value || options.*member == Options{}.*member ? std::string() : concat(*value);
}

template <auto member>
bool parse_text(std::string_view text, Options& options) {
  options.*member = text;
  return true;
}

template <auto member>
std::string print_text(const Options& options) {
  return options.*member;
}

bool parse_duration(std::string_view text, Options& options) {
  const auto seconds = parse_number<double>(text);
  if (!seconds || !(*seconds > 0 && *seconds <= 1e6)) return false;
  options.duration_seconds = seconds;
  return true;
}

std::string print_duration(const Options& options) {
  return options.duration_seconds ? shortest_decimal(*options.duration_seconds) : std::string();
}

constexpr uint64_t kMostFrames = uint64_t{1} << 40;

constexpr OptionSpec kSpecs[] = {
    {"--mode", "SIGHTLINE_MODE", "frame|trace|stream", "frame, trace or stream",
     "One frame in detail, a timed trace (default), or a start-to-stop stream",
     parse_choice<Mode, &Options::mode, kModes>, print_choice<&Options::mode, kModes>},
    {"--api", "SIGHTLINE_API", "auto|vulkan|opengl|d3d", "auto, vulkan, opengl or d3d",
     "The program's graphics API; opengl runs it on Vulkan through Mesa's Zink",
     parse_choice<Api, &Options::api, kApis>, print_choice<&Options::api, kApis>},
    {"--detail", "SIGHTLINE_DETAIL", "pass|draw", "pass or draw",
     "GPU times for each pass, or for each draw as well (default in frame mode)",
     parse_choice<Detail, &Options::detail, kDetails>, print_choice<&Options::detail, kDetails>},
    {"--duration", "SIGHTLINE_DURATION", "SECONDS", "a number of seconds above 0, such as 2.5",
     "A trace's length (default: 5 for a hotkey trace, else until exit)", parse_duration, print_duration},
    {"--frames", "SIGHTLINE_FRAMES", "N", "a whole number, or 0 for all", "Frames to capture; 0 means all",
     parse_count<&Options::frames, 0, kMostFrames>, print_count<&Options::frames>},
    {"--skip-frames", "SIGHTLINE_SKIP_FRAMES", "N", "a whole number",
     "Start capturing after this many frames", parse_count<&Options::skip_frames, 0, kMostFrames>,
     print_count<&Options::skip_frames>},
    {"--frame-delimiter", "SIGHTLINE_FRAME_DELIMITER", "auto|present|submit", "auto, present or submit",
     "What separates frames (auto: presents if there are any, else submits)",
     parse_choice<Delimiter, &Options::delimiter, kDelimiters>,
     print_choice<&Options::delimiter, kDelimiters>},
    {"--calls", "SIGHTLINE_CALLS", "default|all", "default or all",
     "With all, state-setting commands such as binds are timed too",
     parse_choice<TimedCalls, &Options::calls, kTimedCalls>, print_choice<&Options::calls, kTimedCalls>},
    {"--memory", "SIGHTLINE_MEMORY", "MIB", "a whole number of MiB from 4 to 4096",
     "The most memory that the layer may use (default 64)", parse_count<&Options::memory_mib, 4, 4096>,
     print_count<&Options::memory_mib>},
    {"", "SIGHTLINE_OUTPUT", "FILE", "a path", "Capture from the start into this file",
     parse_text<&Options::output>, print_text<&Options::output>},
    {"", "SIGHTLINE_CAPTURE_DIR", "DIR", "a path", "Where captures on request go",
     parse_text<&Options::capture_directory>, print_text<&Options::capture_directory>},
    {"", "SIGHTLINE_LAUNCH_TOKEN", "TEXT", "text", "Tells a launcher which processes are its own",
     parse_text<&Options::launch_token>, print_text<&Options::launch_token>},
};

}  // namespace

std::string_view name_of(Mode mode) {
  return kModes[static_cast<size_t>(mode)];
}

std::string_view name_of(Detail detail) {
  return kDetails[static_cast<size_t>(detail)];
}

std::span<const OptionSpec> option_specs() {
  return kSpecs;
}

Status parse_option(const OptionSpec& spec, std::string_view source, std::string_view text,
                    Options& options) {
  if (spec.parse(text, options)) return {};
  return Error{concat(source, " cannot be \"", text, "\"; expected ", spec.expected, ".")};
}

Status read_option_variables(Options& options) {
  Status first_error;
  for (const OptionSpec& spec : kSpecs) {
    const std::string text = os::variable(spec.variable);
    if (text.empty()) continue;
    if (Status status = parse_option(spec, spec.variable, text, options); first_error) first_error = status;
  }
  return first_error;
}

}  // namespace sightline
