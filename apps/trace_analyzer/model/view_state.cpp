#include "trace_analyzer/model/view_state.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace sightline::analyzer {

std::string view_state_to_json(const ViewState& state) {
  nlohmann::json json = {{"scroll", state.scroll},
                         {"name_width", state.name_width},
                         {"bookmarks", nlohmann::json::array()},
                         {"pinned", state.tracks.pinned},
                         {"hidden", state.tracks.hidden},
                         {"collapsed", state.tracks.collapsed},
                         {"order", state.tracks.order},
                         {"track_filter", state.tracks.filter},
                         {"hidden_categories", state.hidden_categories}};
  if (state.time) json["time"] = {{"start", state.time->start}, {"end", state.time->end}};
  for (const Bookmark& bookmark : state.bookmarks) {
    json["bookmarks"].push_back({{"time", bookmark.time}, {"name", bookmark.name}});
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<ViewState> view_state_from_json(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    ViewState state;
    json.at("scroll").get_to(state.scroll);
    json.at("name_width").get_to(state.name_width);
    json.at("pinned").get_to(state.tracks.pinned);
    json.at("hidden").get_to(state.tracks.hidden);
    json.at("collapsed").get_to(state.tracks.collapsed);
    json.at("order").get_to(state.tracks.order);
    json.at("track_filter").get_to(state.tracks.filter);
    json.at("hidden_categories").get_to(state.hidden_categories);
    if (const auto time = json.find("time"); time != json.end()) {
      state.time = {time->at("start").get<int64_t>(), time->at("end").get<int64_t>()};
    }
    for (const auto& bookmark : json.at("bookmarks")) {
      state.bookmarks.push_back({bookmark.at("time").get<int64_t>(), bookmark.at("name").get<std::string>()});
    }
    std::stable_sort(state.bookmarks.begin(), state.bookmarks.end(),
                     [](const Bookmark& a, const Bookmark& b) { return a.time < b.time; });
    return state;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace sightline::analyzer
