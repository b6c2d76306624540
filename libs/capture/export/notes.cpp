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

}  // namespace sightline::note
