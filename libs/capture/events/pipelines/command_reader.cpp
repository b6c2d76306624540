#include "capture/events/pipelines/command_reader.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sightline {
namespace {

using command_text::Absence;
using command_text::Line;

// By the bit of VkQueryPipelineStatisticFlagBits.
constexpr std::string_view kStatisticNames[command_text::kMostStatistics] = {"vertices",
                                                                             "primitives",
                                                                             "vertex_invocations",
                                                                             "geometry_invocations",
                                                                             "geometry_primitives",
                                                                             "clipping_invocations",
                                                                             "clipped_primitives",
                                                                             "fragment_invocations",
                                                                             "tessellation_patches",
                                                                             "tessellation_invocations",
                                                                             "compute_invocations",
                                                                             "task_invocations",
                                                                             "mesh_invocations"};

// By Absence.
constexpr std::string_view kAbsenceReasons[] = {
    "The reason is one that only a newer Sightline knows.",
    ("The driver cannot count here: pipelineStatisticsQuery could not be turned on, or it is an old "
     "lavapipe, which crashes on a query before any graphics pipeline."),
    "A statistics query of the program's was active or inherited, and Vulkan allows only one.",
    "Its command buffer is for simultaneous use and runs inside a pass, where a query cannot be reset.",
    ("Sightline uses no queries in a protected command buffer, on a queue without timestamps, or on a group "
     "of GPUs."),
    "The layer's memory was used up; a larger --memory keeps them.",
    "The driver gave no result for the query.",
    "Vulkan counts no statistics for this kind of command.",
    "Another run of its command buffer used the same query before it could be read."};

constexpr std::string_view kDroppedStatisticsWarning =
    "Some commands have no pipeline statistics, because the layer's memory was used up; a larger --memory "
    "keeps them.";
constexpr std::string_view kDroppedArgumentsWarning =
    "Some commands lack their state and a part of their arguments, because the layer's memory was used up; "
    "a larger --memory keeps them.";
constexpr std::string_view kDroppedArgumentsReason =
    "Its state and a part of its arguments were dropped; a larger --memory keeps them.";
constexpr std::string_view kLostStateReason = "Its state is unknown, because commands before it were lost.";

// Far more than the layer writes. Each command repeats them all, so a hostile file must not set more.
constexpr size_t kMostStateKeys = 256;
constexpr size_t kLongestStateText = 2048;

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

void add_statistics_arguments(uint32_t bits, std::string_view values, std::vector<Argument>& arguments) {
  for (size_t bit = 0; bit < command_text::kMostStatistics; ++bit) {
    if ((bits >> bit & 1) == 0) continue;
    if (const auto value = parse_number<int64_t>(take_until(values, '\t')))
      arguments.push_back({kStatisticNames[bit], *value});
  }
}

}  // namespace

void CommandReader::read(std::string_view text, uint32_t sequence, std::vector<Argument>& arguments,
                         TimelineSink& sink) {
  if (sequence != std::exchange(sequence_, sequence) + 1) knows_state_ = false;
  std::string_view header = take_until(text, '\n').substr(1);
  size_t scope = parse_number<size_t>(take_until(header, '\t')).value_or(0);
  if (scope >= states_.size()) scope = 0;
  while (!text.empty()) {
    std::string_view value = take_until(text, '\n');
    if (value.empty()) continue;
    const auto type = static_cast<Line>(value[0]);
    const std::string_view key = take_until(value, '\t').substr(type == Line{'\t'} ? 0 : 1);
    const auto number = [&] { return parse_number<int64_t>(type == Line::kInteger ? value : key); };
    if (type == Line::kText) {
      arguments.push_back({key, value});
    } else if (type == Line::kState) {
      change(states_[scope], key, value);
    } else if (type == Line::kForgetState) {
      states_ = {};
      knows_state_ = true;
    } else if (const auto given = number(); !given) {
      continue;
    } else if (type == Line::kInteger || type == Line::kPipeline) {
      arguments.push_back({type == Line::kInteger ? key : "pipeline", *given});
    } else if (type == Line::kStatistics) {
      add_statistics_arguments(static_cast<uint32_t>(*given), value, arguments);
    } else if (type == Line::kAbsence) {
      const auto reason = static_cast<size_t>(*given);
      arguments.push_back(
          {"no_statistics", kAbsenceReasons[reason < std::size(kAbsenceReasons) ? reason : 0]});
      if (reason == static_cast<size_t>(Absence::kNoMemory)) warn_once(kDroppedStatisticsWarning, sink);
    }
  }
  if (!header.empty()) {
    arguments.push_back({"incomplete", kDroppedArgumentsReason});
    warn_once(kDroppedArgumentsWarning, sink);
  } else if (scope != 0 && !knows_state_) {
    arguments.push_back({"incomplete", kLostStateReason});
  } else if (scope != 0) {
    for (const auto& [key, value] : states_[scope]) arguments.push_back({key, std::string_view(value)});
  }
}

void CommandReader::change(State& state, std::string_view key, std::string_view value) {
  std::string whole_key = concat("state.", key.substr(0, kLongestStateText));
  if (value.empty()) {
    state.erase(whole_key);
  } else if (state.size() < kMostStateKeys || state.contains(whole_key)) {
    state[std::move(whole_key)] = value.substr(0, kLongestStateText);
  }
}

void CommandReader::warn_once(std::string_view warning, TimelineSink& sink) {
  if (std::find(warned_.begin(), warned_.end(), warning) != warned_.end()) return;
  warned_.push_back(warning);
  sink.add_warning(warning);
}

}  // namespace sightline
