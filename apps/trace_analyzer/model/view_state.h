// What a person has made of a capture's timeline, as a plain value that outlives the window.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "capture/timeline/frame.h"

namespace sightline::analyzer {

struct Bookmark {
  int64_t time = 0;
  std::string name;

  bool operator==(const Bookmark&) const = default;
};

// Tracks and headings go by keys made of their names. Keys that a capture lacks are ignored.
struct TrackArrangement {
  std::vector<std::string> pinned;
  std::set<std::string> hidden;
  // Only those that a person folded or unfolded.
  std::map<std::string, bool> collapsed;
  // The children of each heading that was reordered. The top level's key is empty.
  std::map<std::string, std::vector<std::string>> order;
  // Words that a track's name or headings must all contain. Commas separate alternatives.
  std::string filter;

  bool operator==(const TrackArrangement&) const = default;
};

struct ViewState {
  // Absent for a capture that is new, which then opens on what most deserves a look.
  std::optional<Interval> time;
  int scroll = 0;
  // Of the column of names; 0 for the default.
  int name_width = 0;
  // By time.
  std::vector<Bookmark> bookmarks;
  TrackArrangement tracks;
  std::set<std::string> hidden_categories;

  bool operator==(const ViewState&) const = default;
};

std::string view_state_to_json(const ViewState& state);
// Nothing if the text is not what view_state_to_json() writes.
std::optional<ViewState> view_state_from_json(std::string_view text);

}  // namespace sightline::analyzer
