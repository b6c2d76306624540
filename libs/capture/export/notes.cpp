#include "capture/export/notes.h"

namespace sightline::note {

std::vector<Argument> track_arguments(TrackId track, const TrackInfo& info) {
  std::vector<Argument> arguments{{"track", int64_t{track}},
                                  {"kind", static_cast<int64_t>(info.kind)},
                                  {"group", std::string_view(info.group)},
                                  {"name", std::string_view(info.name)},
                                  {"rank", static_cast<int64_t>(info.group_rank)}};
  if (info.thread != 0) arguments.push_back({"thread", int64_t{info.thread}});
  if (info.series != 0) arguments.push_back({"series", int64_t{info.series}});
  if (info.order != 0) arguments.push_back({"order", info.order});
  if (info.sampled) arguments.push_back({"sampled", true});
  if (!info.unit.empty()) arguments.push_back({"unit", std::string_view(info.unit)});
  if (info.looks_back) arguments.push_back({"looks_back", true});
  return arguments;
}

TrackInfo track_from_arguments(std::span<const Argument> arguments) {
  const auto number = [&](std::string_view key) { return value_of<int64_t>(arguments, key); };
  const auto text = [&](std::string_view key) { return value_of<std::string_view>(arguments, key); };
  const auto kind = static_cast<uint64_t>(number("kind"));
  TrackInfo info;
  info.kind =
      kind <= static_cast<uint64_t>(TrackKind::kCounter) ? static_cast<TrackKind>(kind) : TrackKind::kAsync;
  info.group_rank = static_cast<uint64_t>(number("rank"));
  info.group = text("group");
  info.name = text("name");
  info.thread = static_cast<uint32_t>(number("thread"));
  info.series = static_cast<uint32_t>(number("series"));
  info.order = number("order");
  info.sampled = value_of<bool>(arguments, "sampled");
  info.unit = text("unit");
  info.looks_back = value_of<bool>(arguments, "looks_back");
  return info;
}

}  // namespace sightline::note
