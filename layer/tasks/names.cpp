#include "layer/tasks/names.h"

#include <algorithm>
#include <cstring>

#include "base/os/process.h"
#include "base/text.h"
#include "capture/events/tasks/task_events.h"
#include "layer/failure.h"
#include "layer/tasks/intern_table.h"

namespace sightline::layer {
namespace {

constinit InternTable<TaskName, 16384, size_t{8} << 20> g_task_names;
constinit InternTable<TaskDomain, 512, size_t{512} << 10> g_task_domains;
constinit InternTable<TaskCounter, 512, size_t{512} << 10> g_task_counters;
constinit WarnOnce g_warn_of_task_names;

template <class Table>
auto* intern_or_warn(Table& table, std::string_view key) noexcept {
  decltype(table.find_or_add(key)) entry = nullptr;
  if (guarded([&] { entry = table.find_or_add(key); }) && entry == nullptr) {
    g_warn_of_task_names(
        "The program has made too many task names, domains or counters, so further ones are not told apart; "
        "keep running numbers out of them.");
  }
  return entry;
}

// Never destroyed, since the program's exit handlers may use it.
template <class Entry>
Entry& entry_for_the_rest() {
  alignas(std::string) static char storage[sizeof(std::string)];
  static Entry entry(*new (storage) std::string("(too many)"));
  return entry;
}

bool is_skipped_domain(std::string_view name) {
  const std::string skipped = os::variable("SIGHTLINE_SKIP_DOMAINS");
  const auto names = split(skipped, ',');
  return !name.empty() && std::any_of(names.begin(), names.end(),
                                      [&](std::string_view listed) { return trimmed(listed) == name; });
}

}  // namespace

std::string_view task_text(const char* text) {
  return text != nullptr ? std::string_view(text, strnlen(text, kLongestTaskName)) : "(unnamed)";
}

TaskName::TaskName(const std::string& key) : text(key), handle{.text = key.c_str(), .collectors_own = this} {}

TaskDomain::TaskDomain(const std::string& key)
    : text(key),
      is_skipped(is_skipped_domain(key)),
      is_itt(key != task_event::kHeaderDomain),
      handle{.flags = is_skipped ? 0 : 1, .name = key.c_str(), .collectors_own = this} {}

// The key is the type's byte, the domain, a zero byte and the name.
TaskCounter::TaskCounter(const std::string& key)
    : name(std::string_view(key).substr(key.find('\0', 1) + 1)),
      domain(&task_domain(key.c_str() + 1)),
      handle{.name = name.data(),
             .domain = key.c_str() + 1,
             .type = static_cast<itt::ValueType>(key[0]),
             .collectors_own = this} {}

TaskName& task_name(std::string_view text) noexcept {
  TaskName* name = intern_or_warn(g_task_names, text);
  return name != nullptr ? *name : entry_for_the_rest<TaskName>();
}

TaskDomain& task_domain(std::string_view text) noexcept {
  TaskDomain* domain = intern_or_warn(g_task_domains, text);
  return domain != nullptr ? *domain : entry_for_the_rest<TaskDomain>();
}

TaskCounter* task_counter(std::string_view domain, std::string_view name, itt::ValueType type) noexcept {
  char key[2 * kLongestTaskName + 2];
  key[0] = static_cast<char>(type);
  size_t size = 1 + domain.copy(key + 1, kLongestTaskName);
  key[size++] = '\0';
  size += name.copy(key + size, kLongestTaskName);
  return intern_or_warn(g_task_counters, {key, size});
}

void for_each_task_counter(const std::function<void(TaskCounter&)>& visit) {
  g_task_counters.for_each(visit);
}

}  // namespace sightline::layer
