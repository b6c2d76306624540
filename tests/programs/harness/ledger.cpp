#include "harness/ledger.h"

#include <cstdio>
#include <mutex>

#include "base/text.h"

namespace sightline::harness {
namespace {

std::mutex totals_mutex;
std::map<std::string_view, uint64_t> totals;

}  // namespace

void Work::add(const Work& other) {
  for (const auto& [name, count] : other.counts) counts[name] += count;
  increments.insert(increments.end(), other.increments.begin(), other.increments.end());
}

uint64_t Work::commands() const {
  uint64_t sum = 0;
  for (const auto& [name, count] : counts) sum += name.starts_with("vkCmd") ? count : 0;
  return sum;
}

void note_executed(const Work& work) {
  const std::lock_guard lock(totals_mutex);
  for (const auto& [name, count] : work.counts) totals[name] += count;
  for (uint32_t* expected : work.increments) ++*expected;
}

void note(std::string_view name, uint64_t count) {
  const std::lock_guard lock(totals_mutex);
  totals[name] += count;
}

void note_result(const void* data, size_t size) {
  note(key::kResultHash, std::hash<std::string_view>{}({static_cast<const char*>(data), size}));
}

void print_value(std::string_view name, uint64_t value) {
  // One write a line, so that the lines of several processes and layers do not mix.
  std::fputs(concat(name, " ", value, "\n").c_str(), stdout);
  std::fflush(stdout);
}

void print_ledger() {
  const std::lock_guard lock(totals_mutex);
  for (const auto& [name, count] : totals) print_value(name, count);
  totals.clear();
}

}  // namespace sightline::harness
