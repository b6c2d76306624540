#include "support/slices.h"

#include <algorithm>
#include <stdexcept>

#include "capture/load.h"

namespace sightline::test {

Store open_capture(const std::string& path) {
  auto store = load_capture(path);
  if (!store) throw std::runtime_error(store.error().message);
  return std::move(*store);
}

std::vector<Slice> slices(const Store& store, std::string_view category, std::string_view name) {
  std::vector<Slice> found;
  for (TrackId track = 0; track < store.tracks().size(); ++track) {
    const std::vector<Row>& rows = store.tracks()[track].rows;
    for (uint32_t row = 0; row < rows.size(); ++row) {
      for (size_t i = 0; i < rows[row].size(); ++i) {
        const SliceName& label = store.name(rows[row].name(i));
        if ((!category.empty() && label.category != category) || (!name.empty() && label.text != name))
          continue;
        found.push_back({&store, {track, row, i}, label.text, label.category, rows[row].time(i)});
      }
    }
  }
  std::stable_sort(found.begin(), found.end(), [](const Slice& a, const Slice& b) {
    return a.time.start != b.time.start ? a.time.start < b.time.start : a.time.end > b.time.end;
  });
  return found;
}

std::vector<std::string> names_of(const std::vector<Slice>& slices) {
  std::vector<std::string> names;
  names.reserve(slices.size());
  for (const Slice& slice : slices) names.emplace_back(slice.name);
  return names;
}

std::map<std::string, size_t> count_by_name(const std::vector<Slice>& slices) {
  std::map<std::string, size_t> counts;
  for (const Slice& slice : slices) ++counts[std::string(slice.name)];
  return counts;
}

}  // namespace sightline::test
