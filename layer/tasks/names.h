// The names, domains and counters that a program has made. They last as long as the process, and a forked
// child keeps them. Each holds the handle that ITT gives out for it.
#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <string>
#include <string_view>

#include "layer/tasks/itt_abi.h"

namespace sightline::layer {

constexpr size_t kLongestTaskName = 1024;

// Cut to that length. Null has a name too.
std::string_view task_text(const char* text);

struct TaskName {
  explicit TaskName(const std::string& key);

  std::string_view text;
  itt::StringHandle handle;
  // Its number as an ITT event, or 0.
  std::atomic<int> event{0};
};

struct TaskDomain {
  explicit TaskDomain(const std::string& key);

  std::string_view text;
  // By --skip-domains.
  bool is_skipped;
  // ITT's pause and thread_ignore do not concern sightline.h.
  bool is_itt;
  itt::Domain handle;
  std::atomic<uint32_t> frames{0};
};

struct TaskCounter {
  explicit TaskCounter(const std::string& key);

  std::string_view name;
  const TaskDomain* domain;
  itt::Counter handle;
  // NaN while it has none.
  std::atomic<double> value{std::numeric_limits<double>::quiet_NaN()};
  // The latest capture that has a value of it.
  std::atomic<uint32_t> written_in{0};
};

// Once there are too many, all further ones are one, which says so.
TaskName& task_name(std::string_view text) noexcept;
TaskDomain& task_domain(std::string_view text) noexcept;
// Null once there are too many.
TaskCounter* task_counter(std::string_view domain, std::string_view name, itt::ValueType type) noexcept;
void for_each_task_counter(const std::function<void(TaskCounter&)>& visit);

}  // namespace sightline::layer
