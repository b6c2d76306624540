// What a launch asks of the layer. One table declares each option as a flag and as a variable, and the
// command line, the monitor and the layer all go through it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/key_bindings.h"
#include "base/metrics.h"
#include "base/result.h"
#include "base/trigger.h"

namespace sightline {

enum class Mode : uint8_t { kFrame, kTrace, kStream };
enum class Detail : uint8_t { kPass, kDraw };
enum class Delimiter : uint8_t { kAuto, kPresent, kSubmit };
enum class Api : uint8_t { kAuto, kVulkan, kOpenGl, kDirect3d };
enum class TimedCalls : uint8_t { kDefault, kAll, kFew };
// kOff also leaves the swapchain as the program asked for it, so no key can bring the HUD back.
enum class HudMode : uint8_t { kFull, kCompact, kFps, kHidden, kOff };
enum class Vsync : uint8_t { kProgram, kOn, kOff };
enum class Tracing : uint8_t { kOn, kOff };

// kAuto uses perf events where they are permitted, and /proc otherwise.
enum class CpuSource : uint8_t { kAuto, kProc, kOff };
enum class Toggle : uint8_t { kOn, kOff };

constexpr size_t kMostHudMetrics = 4;

std::string_view name_of(Mode mode);
std::string_view name_of(Detail detail);
std::string_view name_of(HudMode mode);

struct Options {
  Mode mode = Mode::kTrace;
  Api api = Api::kAuto;
  std::optional<Detail> detail;
  std::optional<double> duration_seconds;
  std::optional<double> trace_seconds;
  std::optional<uint64_t> frames;
  std::optional<uint64_t> skip_frames;
  Delimiter delimiter = Delimiter::kAuto;
  TimedCalls calls = TimedCalls::kDefault;
  uint64_t memory_mib = 64;
  uint64_t size_limit_mib = 0;
  uint64_t flight_seconds = 10;
  CpuSource cpu = CpuSource::kAuto;
  uint64_t stack_rate_hz = 250;
  Toggle gpu_state = Toggle::kOn;
  // Names with commas.
  std::string counters;
  Toggle itt = Toggle::kOn;
  std::string skipped_domains;
  uint64_t image_memory_mib = 256;
  uint64_t thumbnail_interval_ms = 1000;
  Toggle replayable = Toggle::kOff;
  Tracing tracing = Tracing::kOn;
  Vsync vsync = Vsync::kProgram;
  std::optional<HudMode> hud;
  std::vector<Metric> hud_metrics{Metric::kGpuBusy, Metric::kCpuBusy, Metric::kDraws, Metric::kGpuMemory};
  KeyBindings keys;
  std::vector<Trigger> triggers;
  std::string output;
  std::string capture_directory;
  std::string launch_token;

  Detail effective_detail() const {
    return detail.value_or(mode == Mode::kFrame ? Detail::kDraw : Detail::kPass);
  }
  HudMode effective_hud() const { return hud.value_or(output.empty() ? HudMode::kFull : HudMode::kOff); }
};

struct OptionSpec {
  // Empty where the commands set the variable by themselves.
  std::string_view flag;
  const char* variable;
  // Empty for a flag that takes no value, and then means "on".
  std::string_view value_name;
  // Completes "expected ...".
  std::string_view expected;
  std::string_view help;
  // An error without a message means that the text is not what is expected.
  Status (*parse)(std::string_view text, Options& options);
  // Empty for the default.
  std::string (*print)(const Options& options);
  // A client may change it in a running process.
  bool is_live = false;
};

std::span<const OptionSpec> option_specs();

// `source` is the flag or variable that the user wrote, for the error.
Status parse_option(const OptionSpec& spec, std::string_view source, std::string_view text, Options& options);

// Applies every variable that is set. A bad one keeps its default, and the first such is the error.
Status read_option_variables(Options& options);

}  // namespace sightline
