#include "capture/store/nesting.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/text.h"
#include "capture/store/cancellable_sort.h"

namespace sightline {
namespace {

bool cancelled_at(size_t slice, const Progress& progress) {
  return slice % 4096 == 0 && progress.cancelled;
}

bool follow_one_another(const SliceColumns& slices) {
  for (size_t i = 1; i < slices.size(); ++i) {
    if (slices.start(i) < slices.time(i - 1).end) return false;
  }
  return true;
}

bool nests_before(const SliceColumns& slices, size_t a, size_t b) {
  return slices.start(a) != slices.start(b) ? slices.start(a) < slices.start(b)
                                            : slices.duration(a) > slices.duration(b);
}

// Most sources are nearly in order: at worst a parent comes after its children. Gives up if this one is not.
// `arrivals`, unless it is empty, is rearranged in the same way.
bool sort_by_insertion(SliceColumns& slices, std::vector<uint32_t>& arrivals, const Progress& progress) {
  constexpr size_t kStepsPerSlice = 16;
  size_t steps = 0;
  for (size_t i = 1; i < slices.size(); ++i) {
    if (cancelled_at(i, progress)) return false;
    size_t place = i;
    while (place != 0 && nests_before(slices, i, place - 1)) --place;
    if (place == i) continue;
    steps += i - place;
    if (steps > kStepsPerSlice * i + 4 * slices.size()) return false;
    slices.move_back(place, i);
    if (!arrivals.empty()) std::rotate(&arrivals[place], &arrivals[i], &arrivals[i] + 1);
  }
  return true;
}

bool sort_by_merging(SliceColumns& slices, std::vector<uint32_t>& arrivals, const Progress& progress) {
  struct Key {
    int64_t start;
    size_t index;
  };
  if (progress.cancelled) return false;
  std::vector<Key> keys(slices.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = {slices.start(i), i};
  const auto before = [&](const Key& a, const Key& b) {
    return a.start != b.start ? a.start < b.start : nests_before(slices, a.index, b.index);
  };
  if (!cancellable_sort(std::span(keys), progress, before)) return false;
  SliceColumns sorted;
  std::vector<uint32_t> sorted_arrivals(arrivals.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (cancelled_at(i, progress)) return false;
    sorted.push_back(slices.at(keys[i].index));
    if (!arrivals.empty()) sorted_arrivals[i] = arrivals[keys[i].index];
  }
  slices = std::move(sorted);
  arrivals = std::move(sorted_arrivals);
  return true;
}

// Gives slices, which come by start, the first lane in which they overlap nothing without nesting.
class LaneFinder {
 public:
  struct Level {
    uint32_t lane;
    uint32_t depth;
  };

  Level add(Interval time) {
    if (const auto depth = try_add(0, time)) return {0, *depth};
    for (;;) {
      const uint32_t lane = first_candidate(time);
      const std::optional<uint32_t> depth = try_add(lane, time);
      update_tree(lane);
      if (depth) return {lane, *depth};
    }
  }

 private:
  // Of the innermost open slices of some lanes. An empty lane counts as open for ever.
  struct Ends {
    int64_t earliest = INT64_MAX;
    int64_t latest = INT64_MAX;
  };

  std::optional<uint32_t> try_add(uint32_t lane, Interval time) {
    std::vector<int64_t>& ends = open_ends_[lane];
    while (!ends.empty() && ends.back() <= time.start) ends.pop_back();
    if (!ends.empty() && time.end > ends.back()) return std::nullopt;
    ends.push_back(time.end);
    return static_cast<uint32_t>(ends.size() - 1);
  }

  // The first lane after lane 0 whose innermost slice has ended or would hold this one.
  uint32_t first_candidate(Interval time) {
    const auto may_fit = [&](size_t node) {
      return tree_[node].earliest <= time.start || tree_[node].latest >= time.end;
    };
    if (tree_.empty() || !may_fit(1)) {
      open_ends_.resize(2 * open_ends_.size());
      tree_.assign(2 * open_ends_.size(), {});
      for (uint32_t lane = 0; lane < open_ends_.size(); ++lane) update_tree(lane);
    }
    size_t node = 1;
    while (node < open_ends_.size()) node = may_fit(2 * node) ? 2 * node : 2 * node + 1;
    return static_cast<uint32_t>(node - open_ends_.size());
  }

  void update_tree(uint32_t lane) {
    size_t node = open_ends_.size() + lane;
    const int64_t end = open_ends_[lane].empty() ? INT64_MAX : open_ends_[lane].back();
    // Lane 0 takes nearly every slice, so it is spared the upkeep and never a candidate.
    tree_[node] = lane == 0 ? Ends{INT64_MAX, INT64_MIN} : Ends{end, end};
    for (node /= 2; node != 0; node /= 2) {
      tree_[node] = {std::min(tree_[2 * node].earliest, tree_[2 * node + 1].earliest),
                     std::max(tree_[2 * node].latest, tree_[2 * node + 1].latest)};
    }
  }

  // By lane: the ends of its open slices, outermost first. The number of lanes is a power of two.
  std::vector<std::vector<int64_t>> open_ends_{1};
  // A binary tree over the lanes, with its root at 1.
  std::vector<Ends> tree_;
};

Error beyond_nesting_limit(const StoreLimits& limits, LaneFinder::Level level) {
  if (level.lane >= limits.lanes) {
    return Error{concat("more than ", limits.lanes,
                        " slices of one track overlap, which is the limit; spread them over more tracks")};
  }
  return Error{concat("its slices are nested more than ", limits.nesting_depth,
                      " deep, which is the limit; check that each one that begins also ends")};
}

}  // namespace

SlicePlaces::SlicePlaces(std::vector<Place> places) : places_(std::move(places)) {
  std::sort(places_.begin(), places_.end(),
            [](const Place& a, const Place& b) { return a.arrival < b.arrival; });
}

SlicePlaces::Place SlicePlaces::find(uint32_t arrival) const {
  if (places_.empty()) return {arrival, 0, arrival};
  return *std::partition_point(places_.begin(), places_.end(),
                               [&](const Place& place) { return place.arrival < arrival; });
}

Result<NestedTrack> nest_slices(SliceColumns slices, std::span<const uint32_t> followed,
                                const StoreLimits& limits, const Progress& progress) {
  NestedTrack nested;
  if (follow_one_another(slices)) {
    if (!slices.empty()) nested.rows.emplace_back(0, 0, std::move(slices));
    return nested;
  }
  std::vector<uint32_t> arrivals(followed.empty() ? 0 : slices.size());
  std::iota(arrivals.begin(), arrivals.end(), 0);
  std::vector<bool> is_followed(arrivals.size());
  for (const uint32_t arrival : followed) is_followed[arrival] = true;
  if (!sort_by_insertion(slices, arrivals, progress) && !sort_by_merging(slices, arrivals, progress))
    return cancellation();

  // By lane and depth. The first row is gathered at the front of `slices` instead.
  std::vector<std::vector<SliceColumns>> lanes;
  size_t first_row_size = 0;
  LaneFinder finder;
  std::vector<SlicePlaces::Place> places;
  std::vector<uint32_t> lanes_of_places;
  for (size_t i = 0; i < slices.size(); ++i) {
    if (cancelled_at(i, progress)) return cancellation();
    const LaneFinder::Level level = finder.add(slices.time(i));
    if (level.lane >= limits.lanes || level.depth >= limits.nesting_depth)
      return beyond_nesting_limit(limits, level);
    if (level.lane == lanes.size()) lanes.emplace_back();
    if (level.depth == lanes[level.lane].size()) lanes[level.lane].emplace_back();
    SliceColumns& row = lanes[level.lane][level.depth];
    const bool is_first_row = level.lane == 0 && level.depth == 0;
    if (!arrivals.empty() && is_followed[arrivals[i]]) {
      places.push_back(
          {arrivals[i], level.depth, static_cast<uint32_t>(is_first_row ? first_row_size : row.size())});
      lanes_of_places.push_back(level.lane);
    }
    if (is_first_row) {
      slices.overwrite(first_row_size++, i);
    } else {
      row.push_back(slices.at(i));
    }
  }
  slices.trim_to(first_row_size);
  lanes[0][0] = std::move(slices);

  std::vector<uint32_t> first_rows;
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    first_rows.push_back(static_cast<uint32_t>(nested.rows.size()));
    for (uint32_t depth = 0; depth < lanes[lane].size(); ++depth)
      nested.rows.emplace_back(lane, depth, std::move(lanes[lane][depth]));
  }
  for (size_t i = 0; i < places.size(); ++i) places[i].row += first_rows[lanes_of_places[i]];
  nested.places = SlicePlaces(std::move(places));
  return nested;
}

}  // namespace sightline
