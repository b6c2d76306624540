#include "analysis/frame_growth.h"

#include <algorithm>
#include <unordered_map>

#include "analysis/slice_totals.h"

namespace sightline {
namespace {

int64_t usual_of(std::vector<int64_t>& values) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2] / 2 + values[values.size() / 2] / 2;
}

Growth sum_of_costs(const FrameCosts& costs, CostList list, const CostFilter& filter) {
  Growth sum;
  for (const Cost& cost : costs.*list) {
    if (!filter(costs, cost)) continue;
    add_saturating(sum.now, cost.ns);
    if (sum.cost == nullptr || cost.ns > sum.cost->ns) sum.cost = &cost;
  }
  return sum;
}

}  // namespace

std::optional<Growth> Neighbourhood::of_figure(
    const std::function<std::optional<int64_t>(const CostedFrame&)>& figure) const {
  std::vector<int64_t> values;
  for (const CostedFrame& neighbour : neighbours) {
    if (const std::optional<int64_t> value = figure(neighbour))
      values.push_back(std::max<int64_t>(0, *value));
  }
  const std::optional<int64_t> now = figure(subject);
  if (!now || values.empty()) return std::nullopt;
  return Growth{std::max<int64_t>(0, *now), usual_of(values)};
}

Growth Neighbourhood::of_sum(CostList list, const CostFilter& filter) const {
  std::vector<int64_t> values;
  values.reserve(neighbours.size());
  for (const CostedFrame& neighbour : neighbours)
    values.push_back(sum_of_costs(*neighbour.costs, list, filter).now);
  Growth growth = sum_of_costs(*subject.costs, list, filter);
  growth.usual = usual_of(values);
  return growth;
}

std::vector<Growth> Neighbourhood::of_names(CostList list, const CostFilter& filter, int64_t least) const {
  struct Name {
    Growth growth;
    std::vector<int64_t> in_neighbours;
  };
  std::unordered_map<NameId, Name> names;
  for (const Cost& cost : subject.costs->*list) {
    if (!filter(*subject.costs, cost)) continue;
    Growth& growth = names[cost.name].growth;
    add_saturating(growth.now, cost.ns);
    if (growth.cost == nullptr || cost.longest_ns > growth.cost->longest_ns) growth.cost = &cost;
  }
  std::erase_if(names, [&](const auto& entry) { return entry.second.growth.now < least; });
  for (auto& entry : names) entry.second.in_neighbours.resize(neighbours.size());
  for (size_t i = 0; i < neighbours.size() && !names.empty(); ++i) {
    for (const Cost& cost : neighbours[i].costs->*list) {
      const auto name = names.find(cost.name);
      if (name != names.end() && filter(*neighbours[i].costs, cost))
        add_saturating(name->second.in_neighbours[i], cost.ns);
    }
  }
  std::vector<Growth> grown;
  for (auto& [id, name] : names) {
    name.growth.usual = usual_of(name.in_neighbours);
    if (name.growth.ns() >= least) grown.push_back(name.growth);
  }
  std::sort(grown.begin(), grown.end(), [](const Growth& a, const Growth& b) {
    return std::pair(a.ns(), a.cost->longest) > std::pair(b.ns(), b.cost->longest);
  });
  return grown;
}

}  // namespace sightline
