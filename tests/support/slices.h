// Looking into a capture.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/store/store.h"

namespace sightline::test {

// Points into its store, which must stay where it is.
struct Slice {
  const Store* store = nullptr;
  SliceRef ref;
  std::string_view name;
  std::string_view category;
  Interval time;

  const Track& track() const { return store->tracks()[ref.track]; }
  // T is int64_t, double, bool or std::string_view.
  template <class T>
  std::optional<T> argument(std::string_view key) const {
    const auto value = store->argument(ref, key);
    if (!value || !std::holds_alternative<T>(*value)) return std::nullopt;
    return std::get<T>(*value);
  }
  bool is_marked(std::string_view key) const { return argument<bool>(key).value_or(false); }
};

// Throws if the capture does not open.
Store open_capture(const std::string& path);

// By start, the outer one first. An empty category or name matches all.
std::vector<Slice> slices(const Store& store, std::string_view category = {}, std::string_view name = {});
std::vector<std::string> names_of(const std::vector<Slice>& slices);
std::map<std::string, size_t> count_by_name(const std::vector<Slice>& slices);

}  // namespace sightline::test
