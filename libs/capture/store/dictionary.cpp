#include "capture/store/dictionary.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace sightline {
namespace {

uint64_t mix_hash(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

uint64_t hash_of_text(std::string_view text) {
  return std::hash<std::string_view>()(text);
}

// Numbers are compared by their bits, so that NaN equals itself. A text has to be hashed.
uint64_t fingerprint_of(const ArgumentValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return static_cast<uint64_t>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return std::bit_cast<uint64_t>(*real);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  return hash_of_text(std::get<std::string_view>(value));
}

bool same_argument(const Argument& a, const Argument& b) {
  if (a.key != b.key || a.value.index() != b.value.index()) return false;
  return std::holds_alternative<double>(a.value) ? fingerprint_of(a.value) == fingerprint_of(b.value)
                                                 : a.value == b.value;
}

}  // namespace

std::string_view DictionaryBuilder::keep(std::string_view text) {
  return {dictionary_.texts.copy(text).data(), text.size()};
}

std::string_view DictionaryBuilder::intern(std::string_view text, uint64_t hash) {
  const auto equals = [&](uint32_t known) { return texts_[known] == text; };
  const uint32_t number = text_index_.find_or_add(hash, equals, [&] {
    texts_.push_back(keep(text));
    return static_cast<uint32_t>(texts_.size() - 1);
  });
  return texts_[number];
}

NameId DictionaryBuilder::intern(const SliceName& name) {
  std::vector<SliceName>& names = dictionary_.names;
  const uint64_t category_hash = hash_of_text(name.category);
  const auto equals = [&](NameId known) {
    return names[known].text == name.text && names[known].category == name.category &&
           names[known].instant == name.instant;
  };
  return name_index_.find_or_add(mix_hash(hash_of_text(name.text), category_hash * 31), equals, [&] {
    names.push_back(
        {.text = keep(name.text), .category = intern(name.category, category_hash), .instant = name.instant});
    return static_cast<NameId>(names.size() - 1);
  });
}

uint32_t DictionaryBuilder::intern(std::span<const Argument> arguments) {
  if (arguments.empty()) return 0;
  uint64_t hash = 0;
  hashes_.clear();
  for (const Argument& argument : arguments) {
    hashes_.push_back({hash_of_text(argument.key), fingerprint_of(argument.value)});
    hash = mix_hash(mix_hash(hash, hashes_.back().key), hashes_.back().value);
  }
  const auto equals = [&](uint32_t known) {
    const std::span<const Argument> set = argument_set(known);
    return std::equal(arguments.begin(), arguments.end(), set.begin(), set.end(), same_argument);
  };
  return set_index_.find_or_add(hash, equals, [&] {
    const std::span<Argument> kept = dictionary_.arguments.copy(arguments);
    for (size_t i = 0; i < kept.size(); ++i) {
      kept[i].key = intern(kept[i].key, hashes_[i].key);
      if (auto* text = std::get_if<std::string_view>(&kept[i].value)) *text = intern(*text, hashes_[i].value);
    }
    dictionary_.argument_sets.push_back(kept);
    return static_cast<uint32_t>(dictionary_.argument_sets.size() - 1);
  });
}

}  // namespace sightline
