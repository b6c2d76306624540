#include "trace_analyzer/model/category_filter.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace sightline::analyzer {
namespace {

std::vector<std::string> filter_keys_of(const SliceName& name) {
  std::vector<std::string> keys;
  for (const std::string_view category : categories_of(name)) keys.push_back(to_valid_utf8(category));
  if (keys.empty()) keys.emplace_back();
  return keys;
}

bool is_filtered_out(const SliceName& name, const std::set<std::string>& hidden) {
  const std::vector<std::string> keys = filter_keys_of(name);
  return std::all_of(keys.begin(), keys.end(), [&](const std::string& key) { return hidden.contains(key); });
}

}  // namespace

std::vector<std::string> filterable_categories(const Store& store) {
  std::set<std::string> keys;
  for (const std::string_view category : store.categories()) keys.insert(to_valid_utf8(category));
  for (NameId id = 0; id < store.name_count(); ++id) {
    if (store.name(id).category.find_first_not_of(',') != std::string_view::npos) continue;
    keys.emplace();
    break;
  }
  return {keys.begin(), keys.end()};
}

NameMask names_outside(const Store& store, const std::set<std::string>& hidden) {
  if (hidden.empty()) return nullptr;
  std::vector<uint8_t> mask(store.name_count());
  // There can be millions of names, but they share a few categories.
  std::unordered_map<std::string_view, bool> verdicts;
  for (NameId id = 0; id < mask.size(); ++id) {
    const auto [verdict, is_new] = verdicts.try_emplace(store.name(id).category);
    if (is_new) verdict->second = !is_filtered_out(store.name(id), hidden);
    mask[id] = verdict->second ? 1 : 0;
  }
  if (std::find(mask.begin(), mask.end(), 0) == mask.end()) return nullptr;
  return std::make_shared<const std::vector<uint8_t>>(std::move(mask));
}

void expose_name(const SliceName& name, std::set<std::string>& hidden) {
  if (is_filtered_out(name, hidden)) hidden.erase(filter_keys_of(name).front());
}

NameMask names_in_both(const NameMask& one, const NameMask& other) {
  if (!one || !other) return one ? one : other;
  std::vector<uint8_t> both(one->size());
  for (size_t id = 0; id < both.size(); ++id) both[id] = (*one)[id] != 0 && (*other)[id] != 0 ? 1 : 0;
  return std::make_shared<const std::vector<uint8_t>>(std::move(both));
}

}  // namespace sightline::analyzer
