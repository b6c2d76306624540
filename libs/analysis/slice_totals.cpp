#include "analysis/slice_totals.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace sightline {
namespace {

bool is_numbered_frame(const SliceName& name) {
  constexpr std::string_view kPrefix = "Frame ";
  return (name.category == category::kFrame || name.category == category::kGpuFrame) &&
         name.text.starts_with(kPrefix) && parse_number<uint64_t>(name.text.substr(kPrefix.size()));
}

}  // namespace

bool has_flag(const Store& store, SliceRef slice, std::string_view key) {
  return store.argument(slice, key) == ArgumentValue(true);
}

uint32_t TotalsByName::give_place(NameId name) {
  const SliceName& words = store_.name(name);
  const bool is_frame = is_numbered_frame(words);
  uint32_t& frames = words.category == category::kFrame ? cpu_frames_ : gpu_frames_;
  uint32_t& place = is_frame ? frames : places_[name];
  if (place == kUnseen) {
    place = static_cast<uint32_t>(totals_.size());
    totals_.push_back(
        {.name = is_frame ? "Frames" : words.text, .category = words.category, .instant = words.instant});
  }
  places_[name] = place;
  return place;
}

std::vector<SliceTotals> TotalsByName::finish() && {
  for (SliceTotals& entry : totals_) {
    if (entry.total_ns) entry.mean_ns = *entry.total_ns / static_cast<int64_t>(entry.timed());
  }
  return std::move(totals_);
}

void keep_greatest(std::vector<SliceTotals>& totals, size_t limit) {
  const auto greater = [](const SliceTotals& a, const SliceTotals& b) {
    return std::tie(b.total_ns, b.count, a.name, a.category) <
           std::tie(a.total_ns, a.count, b.name, b.category);
  };
  if (limit < totals.size()) {
    std::nth_element(totals.begin(), totals.begin() + static_cast<ptrdiff_t>(limit), totals.end(), greater);
    totals.resize(limit);
    totals.shrink_to_fit();
  }
  std::sort(totals.begin(), totals.end(), greater);
}

}  // namespace sightline
