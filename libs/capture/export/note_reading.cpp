#include "capture/export/notes.h"
#include "capture/import/argument_values.h"

namespace sightline::note {

TrackInfo track_from_arguments(std::span<const Argument> arguments) {
  const auto number = [&](std::string_view key) { return integer_argument(arguments, key).value_or(0); };
  const auto text = [&](std::string_view key) { return text_argument(arguments, key).value_or(""); };
  const auto kind = static_cast<uint64_t>(number("kind"));
  TrackInfo info;
  info.kind =
      kind <= static_cast<uint64_t>(kLastTrackKind) ? static_cast<TrackKind>(kind) : TrackKind::kAsync;
  info.group_rank = static_cast<uint64_t>(number("rank"));
  info.group = text("group");
  info.name = text("name");
  info.thread = static_cast<uint32_t>(number("thread"));
  info.series = static_cast<uint32_t>(number("series"));
  info.order = number("order");
  info.sampled = flag_argument(arguments, "sampled");
  info.unit = text("unit");
  info.looks_back = flag_argument(arguments, "looks_back");
  return info;
}

}  // namespace sightline::note
