#include "capture/store/dictionary.h"

#include <algorithm>

namespace sightline {

size_t DictionaryBuilder::NameHash::operator()(const SliceName& name) const {
  const std::hash<std::string_view> hash;
  return hash(name.text) * 31 + hash(name.category);
}

std::string_view DictionaryBuilder::keep(std::string_view text) {
  return {dictionary_.texts.copy(text).data(), text.size()};
}

std::string_view DictionaryBuilder::intern(std::string_view text) {
  if (const auto known = texts_.find(text); known != texts_.end()) return *known;
  return *texts_.insert(keep(text)).first;
}

NameId DictionaryBuilder::intern(const SliceName& name) {
  if (const auto known = names_.find(name); known != names_.end()) return known->second;
  const SliceName kept{.text = keep(name.text), .category = intern(name.category), .instant = name.instant};
  dictionary_.names.push_back(kept);
  return names_[kept] = static_cast<NameId>(dictionary_.names.size() - 1);
}

uint32_t DictionaryBuilder::intern(std::span<const Argument> arguments) {
  if (arguments.empty()) return 0;
  uint64_t hash = 0;
  for (const Argument& argument : arguments) {
    hash = (hash + argument.key.size() + std::hash<ArgumentValue>()(argument.value)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  uint32_t& recent = recent_sets_[hash % recent_sets_.size()];
  const std::span<const Argument> known = argument_set(recent);
  if (std::equal(arguments.begin(), arguments.end(), known.begin(), known.end(),
                 [](const Argument& a, const Argument& b) { return a.value == b.value && a.key == b.key; })) {
    return recent;
  }
  const std::span<Argument> kept = dictionary_.arguments.copy(arguments);
  for (Argument& argument : kept) {
    argument.key = intern(argument.key);
    if (auto* text = std::get_if<std::string_view>(&argument.value)) *text = intern(*text);
  }
  dictionary_.argument_sets.emplace_back(kept);
  recent = static_cast<uint32_t>(dictionary_.argument_sets.size() - 1);
  return recent;
}

}  // namespace sightline
