// A store's tracks under their headings, in the order and with the folds that suit a first look.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "capture/store/store.h"

namespace sightline::analyzer {

using NodeId = uint32_t;

struct TrackNode {
  enum class Kind : uint8_t { kProcess, kGroup, kTrack };

  Kind kind = Kind::kProcess;
  NodeId parent = 0;
  std::string title;
  // Unique, and the same each time that the capture is opened.
  std::string key;
  std::vector<NodeId> children;
  // It stands for the store's tracks [track, end_track).
  TrackId track = 0;
  TrackId end_track = 0;
  uint64_t slices = 0;
  // How many rows it takes when all of it is unfolded.
  size_t rows = 0;
  bool has_graphics = false;
  bool starts_collapsed = false;

  bool is_track() const { return kind == Kind::kTrack; }
};

// Processes get headings only where there are several, and the machine's own groups stand beside them.
class TrackTree {
 public:
  static constexpr NodeId kRoot = 0;

  explicit TrackTree(const Store& store);

  size_t size() const { return nodes_.size(); }
  const TrackNode& operator[](NodeId id) const { return nodes_[id]; }
  NodeId node_of(TrackId track) const { return track_nodes_[track]; }
  std::optional<NodeId> find(std::string_view key) const;
  // The titles from the top level down to the node's own.
  std::string path_of(NodeId id) const;

 private:
  NodeId add(TrackNode::Kind kind, NodeId parent, std::string_view title, TrackId track);
  void add_process(const Store& store, TrackId first, TrackId last, bool with_heading);
  void put_busy_processes_first(const Store& store);
  void choose_folds(const Store& store);

  std::vector<TrackNode> nodes_;
  std::vector<NodeId> track_nodes_;
  StringMap<NodeId> by_key_;
};

}  // namespace sightline::analyzer
