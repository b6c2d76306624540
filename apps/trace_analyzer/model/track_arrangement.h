// What an arrangement means for a tree's nodes, and the changes that a person can make to it.
#pragma once

#include <vector>

#include "trace_analyzer/model/track_tree.h"
#include "trace_analyzer/model/view_state.h"

namespace sightline::analyzer {

std::vector<NodeId> pinned_nodes(const TrackTree& tree, const TrackArrangement& arrangement);
std::vector<NodeId> hidden_nodes(const TrackTree& tree, const TrackArrangement& arrangement);
std::vector<NodeId> ordered_children(const TrackTree& tree, const TrackArrangement& arrangement,
                                     NodeId parent);
// While a filter is on, what it finds starts unfolded.
bool is_collapsed(const TrackNode& node, const TrackArrangement& arrangement);
bool passes_filter(const TrackTree& tree, NodeId track, std::string_view filter);

// A heading pins its tracks.
void toggle_pin(const TrackTree& tree, TrackArrangement& arrangement, NodeId node);
void hide_node(const TrackTree& tree, TrackArrangement& arrangement, NodeId node);
// Puts `node` next to `sibling`. They must have one parent, or both be pinned.
void move_node(const TrackTree& tree, TrackArrangement& arrangement, NodeId node, NodeId sibling, bool after);
// Collapsing leaves the top level's headings, and expanding opens everything.
void set_all_collapsed(const TrackTree& tree, TrackArrangement& arrangement, bool collapsed);
// Undoes whatever keeps the track, or its rows after the first, out of sight.
void expose_track(const TrackTree& tree, TrackArrangement& arrangement, TrackId track, bool all_rows);

}  // namespace sightline::analyzer
