#include "analysis/frame_costs.h"

#include <algorithm>
#include <cstdlib>

#include "analysis/slice_totals.h"

namespace sightline {
namespace {

class CostCollector {
 public:
  CostCollector(const Store& store, const Track& frames, std::span<const size_t> places,
                std::span<const Role> roles)
      : store_(store),
        frames_(frames),
        places_(places),
        roles_(roles),
        costs_(places.size()),
        delimiter_distances_(places.size(), INT64_MAX),
        slots_(store.name_count()) {}

  std::vector<FrameCosts> collect() && {
    const std::vector<Interval> gpu_stretches = stretches_on_gpu();
    for (TrackId id = 0; id < store_.tracks().size(); ++id) {
      const Track& track = store_.tracks()[id];
      if (track.info.process != frames_.info.process) continue;
      const TrackKind kind = track.info.kind;
      if (kind == TrackKind::kThread) add_thread(id);
      if (kind != TrackKind::kPasses && kind != TrackKind::kLabels && kind != TrackKind::kQueueLabels)
        continue;
      for (uint32_t row = 0; row < track.rows.size(); ++row) add_gpu_row(id, row, gpu_stretches);
    }
    return std::move(costs_);
  }

 private:
  const Frame& frame(size_t n) const { return frames_.frames[places_[n]]; }

  // The first of the chosen frames that ends after the moment.
  size_t first_ending_after(int64_t time) const {
    return std::partition_point(places_.begin(), places_.end(),
                                [&](size_t place) { return frames_.frames[place].cpu.end <= time; }) -
           places_.begin();
  }

  void add(std::vector<Cost>& costs, SliceRef slice, NameId name, int64_t ns) {
    uint32_t& slot = slots_[name];
    const auto is_own = [&](const Cost& cost) {
      return cost.name == name && cost.longest.track == slice.track;
    };
    // A slot is only a hint, since frames share the slots and GPU work can come in any order of frames.
    if (slot >= costs.size() || !is_own(costs[slot])) {
      slot = static_cast<uint32_t>(costs.size());
      costs.push_back({.name = name, .longest = slice});
    }
    Cost& cost = costs[slot];
    ++cost.count;
    add_saturating(cost.ns, ns);
    if (ns <= cost.longest_ns) return;
    cost.longest_ns = ns;
    cost.longest = slice;
  }

  // Leaps from each frame to the next that has any of the thread's slices.
  void add_thread(TrackId id) {
    const std::vector<Row>& rows = store_.tracks()[id].rows;
    for (size_t n = 0; n < places_.size();) {
      const Interval time = frame(n).cpu;
      int64_t next_work = INT64_MAX;
      for (uint32_t r = 0; r < rows.size(); ++r) {
        const Row& row = rows[r];
        size_t i = row.first_ending_at(time.start + 1);
        for (; i < row.size() && row.time(i).start < time.end; ++i) add_on_thread(n, {id, r, i});
        if (i > 0 && row.time(i - 1).end > time.end) next_work = time.end;
        if (i < row.size()) next_work = std::min(next_work, row.time(i).start);
      }
      n = std::max(n + 1, first_ending_after(next_work));
    }
  }

  void add_on_thread(size_t n, SliceRef slice) {
    const Interval whole = frame(n).cpu;
    const Interval time = store_.time(slice);
    const NameId name = store_.row(slice).name(slice.index);
    if (roles_[name] == delimiter_of(frames_)) {
      const int64_t distance = std::abs(time.start - whole.start);
      if (distance < delimiter_distances_[n]) costs_[n].thread = slice.track;
      delimiter_distances_[n] = std::min(distance, delimiter_distances_[n]);
    }
    if (roles_[name] == Role::kTask &&
        ((time.start < whole.start && time.end > whole.end) || recurses(slice)))
      return;
    add(costs_[n].on_threads, slice, name, std::min(time.end, whole.end) - std::max(time.start, whole.start));
  }

  // Its time is already counted in a slice of the same name, a few levels up at most.
  bool recurses(SliceRef slice) const {
    constexpr uint32_t kLevels = 4;
    const Row& row = store_.row(slice);
    for (uint32_t up = 1; up <= std::min(kLevels, row.depth()); ++up) {
      const Row& above = store_.tracks()[slice.track].rows[slice.row - up];
      const size_t after = above.first_starting_at(row.time(slice.index).start + 1);
      if (after != 0 && above.name(after - 1) == row.name(slice.index)) return true;
    }
    return false;
  }

  std::vector<Interval> stretches_on_gpu() const {
    std::vector<Interval> stretches;
    for (size_t n = 0; n < places_.size(); ++n) {
      if (!frame(n).gpu) continue;
      Interval next = *frame(n).gpu;
      for (; !stretches.empty() && stretches.back().end >= next.start; stretches.pop_back())
        next = {std::min(next.start, stretches.back().start), std::max(next.end, stretches.back().end)};
      stretches.push_back(next);
    }
    return stretches;
  }

  // By its batch's submit. A file without arrows leaves only the last frame whose GPU work had begun.
  std::optional<size_t> owner_of(SliceRef slice) const {
    const std::optional<SliceRef> batch = store_.batch_of(slice);
    for (const Flow& flow : batch ? store_.flows_to(*batch) : std::span<const Flow>()) {
      if (roles_[store_.row(flow.from).name(flow.from.index)] != Role::kSubmit) continue;
      const Interval call = store_.time(flow.from);
      const int64_t moment = call.start + call.duration() / 2;
      const size_t n = first_ending_after(moment);
      return n < places_.size() && frame(n).cpu.start <= moment ? std::optional(n) : std::nullopt;
    }
    constexpr size_t kMostInFlight = 8;
    const Interval time = store_.time(slice);
    const size_t end = std::min(places_.size(), first_ending_after(time.start) + 1);
    for (size_t n = end; n > 0 && end - n < kMostInFlight; --n) {
      const std::optional<Interval>& gpu = frame(n - 1).gpu;
      if (gpu && gpu->start <= time.start && time.end <= gpu->end) return n - 1;
    }
    return std::nullopt;
  }

  void add_gpu_row(TrackId id, uint32_t r, std::span<const Interval> stretches) {
    const Row& row = store_.tracks()[id].rows[r];
    for (const Interval stretch : stretches) {
      for (size_t i = row.first_starting_at(stretch.start); i < row.size() && row.time(i).start < stretch.end;
           ++i) {
        const std::optional<size_t> n = owner_of({id, r, i});
        if (n) add(costs_[*n].on_gpu, {id, r, i}, row.name(i), row.time(i).duration());
      }
    }
  }

  const Store& store_;
  const Track& frames_;
  std::span<const size_t> places_;
  std::span<const Role> roles_;
  std::vector<FrameCosts> costs_;
  std::vector<int64_t> delimiter_distances_;
  // By NameId: where the name's cost was last put.
  std::vector<uint32_t> slots_;
};

}  // namespace

std::vector<FrameCosts> costs_of_frames(const Store& store, const Track& frames,
                                        std::span<const size_t> places, std::span<const Role> roles) {
  return CostCollector(store, frames, places, roles).collect();
}

}  // namespace sightline
