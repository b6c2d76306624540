// The functions of Intel's ITT API, and their binding into each instrumented module.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/options.h"
#include "base/os/clock.h"
#include "layer/failure.h"
#include "layer/recorder.h"
#include "layer/tasks/collector.h"
#include "layer/tasks/os/function_name.h"

namespace sightline::layer::itt {
namespace {

using Api = OverlapKey::Api;
using tasks::CounterChange;
using tasks::GivenTime;
using tasks::IttState;

// A module frees the handles that it made itself when it is unloaded, so we keep none: they point to ours.
template <class Own, class Handle, class Find>
Own* own_of(const Handle& handle, Find find) {
  const std::atomic_ref<void*> own(const_cast<void*&>(handle.collectors_own));
  void* found = own.load(std::memory_order_acquire);
  if (found == nullptr) [[unlikely]]
    own.store(found = find(), std::memory_order_release);
  return static_cast<Own*>(found);
}

TaskDomain& domain_of(const Domain* domain) {
  if (domain == nullptr) [[unlikely]]
    return task_domain("");
  return *own_of<TaskDomain>(*domain, [&] { return &task_domain(task_text(domain->name)); });
}

std::string_view text_of(const StringHandle* name) {
  if (name == nullptr) [[unlikely]]
    return task_text(nullptr);
  return own_of<TaskName>(*name, [&] { return &task_name(task_text(name->text)); })->text;
}

std::string_view text_of_function(const void* address) {
  struct Known {
    const void* address;
    std::string_view text;
  };
  static constinit thread_local std::array<Known, 64> recent{};
  Known& known = recent[reinterpret_cast<uintptr_t>(address) / 16 % recent.size()];
  if (known.address != address || known.text.empty())
    guarded([&] { known = {address, task_name(task_text(os::function_name_at(address).c_str())).text}; });
  return known.text;
}

// Clocks

struct Clock {
  ClockDomain handle;
  // When the handle's clock had its base.
  std::atomic<int64_t> base_ns;
};

constinit std::atomic<ClockDomain*> g_clocks{nullptr};

void read_clock(ClockDomain& clock) {
  if (clock.read != nullptr) clock.read(&clock.info, clock.data);
  static_cast<Clock*>(clock.collectors_own)->base_ns = os::monotonic_ns();
}

ClockDomain* create_clock(ClockReader read, void* data) {
  auto* clock = new (std::nothrow) Clock{{.read = read, .data = data, .next = g_clocks}, 0};
  if (clock == nullptr) return nullptr;
  clock->handle.collectors_own = clock;
  read_clock(clock->handle);
  while (!g_clocks.compare_exchange_weak(clock->handle.next, &clock->handle)) {
  }
  return &clock->handle;
}

void reset_clocks() {
  for (ClockDomain* clock = g_clocks; clock != nullptr; clock = clock->next) read_clock(*clock);
}

// Without a clock, it is one of our own timestamps.
GivenTime time_of(const ClockDomain* clock, Timestamp timestamp) {
  if (timestamp == kNoTimestamp || (clock == nullptr ? timestamp : clock->info.frequency) == 0)
    return tasks::kNow;
  if (clock == nullptr) return static_cast<int64_t>(timestamp);
  const double later_ns = static_cast<double>(static_cast<int64_t>(timestamp - clock->info.base)) * 1e9 /
                          static_cast<double>(clock->info.frequency);
  return static_cast<Clock*>(clock->collectors_own)->base_ns +
         std::llround(std::clamp(later_ns, -1e18, 1e18));
}

// Counters

Counter* create_counter(const char* name, const char* domain, ValueType type) {
  if (name == nullptr) return nullptr;
  TaskCounter* counter = task_counter(domain != nullptr ? task_text(domain) : "", task_text(name), type);
  return counter != nullptr ? &counter->handle : nullptr;
}

TaskCounter* counter_of(const Counter* counter) {
  if (counter == nullptr) return nullptr;
  return own_of<TaskCounter>(*counter, [&]() -> void* {
    const Counter* own = create_counter(counter->name, counter->domain, counter->type);
    return own != nullptr ? own->collectors_own : nullptr;
  });
}

template <class Number>
double read_number(const void* value) {
  Number number{};
  std::memcpy(&number, value, sizeof number);
  return static_cast<double>(number);
}

void set_counter(Counter* handle, const ClockDomain* clock, Timestamp timestamp, const void* value) {
  // By ValueType.
  constexpr double (*kReaders[])(const void*) = {
      read_number<uint64_t>, read_number<uint64_t>, read_number<int64_t>,
      read_number<uint32_t>, read_number<int32_t>,  read_number<uint16_t>,
      read_number<int16_t>,  read_number<float>,    read_number<double>};
  TaskCounter* counter = counter_of(handle);
  if (counter == nullptr || value == nullptr || static_cast<size_t>(handle->type) >= std::size(kReaders))
    return;
  tasks::change_counter(*counter, CounterChange::kSet, kReaders[static_cast<size_t>(handle->type)](value),
                        time_of(clock, timestamp));
}

void set_counter_now(Counter* counter, const void* value) {
  set_counter(counter, nullptr, kNoTimestamp, value);
}

template <int sign>
void add_to_counter(Counter* handle, uint64_t amount) {
  if (TaskCounter* counter = counter_of(handle))
    tasks::change_counter(*counter, CounterChange::kAdd, sign * static_cast<double>(amount));
}

template <int sign>
void add_to_named_counter(const Domain* domain, const StringHandle* name, uint64_t amount) {
  if (TaskCounter* counter = task_counter(domain_of(domain).text, text_of(name), ValueType::kU64))
    add_to_counter<sign>(&counter->handle, amount);
}

void destroy_counter(Counter* handle) {
  if (TaskCounter* counter = counter_of(handle)) counter->value = std::numeric_limits<double>::quiet_NaN();
}

// Frames and events

OverlapKey frame_key(const Domain* domain, const Id* id) {
  return {&domain_of(domain), id != nullptr ? *id : Id{}, Api::kFrame};
}

void submit_frame(const Domain* domain, const Id* id, Timestamp begin, Timestamp end) {
  tasks::begin_overlapped(frame_key(domain, id), {}, time_of(nullptr, begin));
  tasks::end_overlapped(frame_key(domain, id), time_of(nullptr, end));
}

// By number, from 1.
constinit std::array<std::atomic<const TaskName*>, 4096> g_events{};
constinit std::atomic<size_t> g_last_event{0};

int create_event(const char* name, int length) {
  const bool has_length = name != nullptr && length > 0;
  TaskName& own =
      task_name(has_length ? std::string_view(name, strnlen(name, std::min<size_t>(length, kLongestTaskName)))
                           : task_text(name));
  if (own.event == 0) {
    const size_t number = ++g_last_event;
    if (number >= g_events.size()) return 0;
    g_events[number] = &own;
    own.event = static_cast<int>(number);
  }
  return own.event;
}

template <bool starts>
int mark_event(int event) {
  const auto number = static_cast<size_t>(event);
  const TaskName* name = number < g_events.size() ? g_events[number].load() : nullptr;
  if (name == nullptr) return 1;
  const OverlapKey key{&task_domain("ITT events"), {number, this_thread_id(), 0}, Api::kEvent};
  if (starts) {
    tasks::end_as_marker(key);
    tasks::begin_overlapped(key, name->text);
  } else {
    tasks::end_overlapped(key);
  }
  return 0;
}

// Binding

// A program may turn a domain off through the handle that its module made before the binding, so the module
// must get that same handle again. To know who is asking, each module gets a function of its own.
constexpr size_t kMostModules = 32;
constinit std::array<std::atomic<const Module*>, kMostModules + 1> g_modules{};
constinit std::atomic<size_t> g_module_count{0};

Domain* create_domain_in(const Module* module, const char* name) {
  if (name == nullptr) return nullptr;
  for (Domain* domain = module != nullptr ? module->domains : nullptr; domain != nullptr;
       domain = domain->next) {
    if (domain->name != nullptr && std::strcmp(domain->name, name) == 0) return domain;
  }
  return &task_domain(task_text(name)).handle;
}

template <size_t... slots>
void* domain_creator(size_t slot, std::index_sequence<slots...> /*all*/) {
  constexpr Domain* (*kCreators[])(const char*) = {
      [](const char* name) { return create_domain_in(g_modules[slots], name); }...};
  return reinterpret_cast<void*>(kCreators[slot]);
}

void* domain_creator_for(const Module& module) {
  const size_t slot = module.domains != nullptr ? std::min(g_module_count++, kMostModules) : kMostModules;
  if (slot < kMostModules) g_modules[slot] = &module;
  return domain_creator(slot, std::make_index_sequence<kMostModules + 1>());
}

struct Implementation {
  template <class Callable>
  Implementation(std::string_view itt_name, Callable callable)
      : name(itt_name), function(reinterpret_cast<void*>(+callable)) {}

  std::string_view name;
  void* function;
};

template <Api api>
void begin_overlapped(const Domain* domain, Id id, Id /*parent*/, const StringHandle* name) {
  tasks::begin_overlapped({&domain_of(domain), id, api}, text_of(name));
}

template <Api api>
void end_overlapped(const Domain* domain, Id id) {
  tasks::end_overlapped({&domain_of(domain), id, api});
}

template <IttState state>
void set_state_in_scope(int scope) {
  if ((scope & kHostScope) != 0) tasks::set_itt_state(state);
}

void bind(const Module& module) {
  using D = const Domain*;
  using Name = const StringHandle*;
  using C = const ClockDomain*;
  const Implementation implementations[] = {
      {"api_version", [] { return "Sightline " SIGHTLINE_VERSION; }},
      {"string_handle_create",
       [](const char* text) { return text != nullptr ? &task_name(task_text(text)).handle : nullptr; }},
      {"thread_set_name", [](const char* name) { tasks::name_this_thread(task_text(name)); }},
      {"thread_ignore", tasks::ignore_this_thread},
      {"pause", [] { tasks::set_itt_state(IttState::kPaused); }},
      {"resume", [] { tasks::set_itt_state(IttState::kCollecting); }},
      {"detach", [] { tasks::set_itt_state(IttState::kDetached); }},
      {"pause_scoped", set_state_in_scope<IttState::kPaused>},
      {"resume_scoped", set_state_in_scope<IttState::kCollecting>},
      {"get_timestamp", [] { return static_cast<Timestamp>(os::monotonic_ns()); }},
      {"clock_domain_create", create_clock},
      {"clock_domain_reset", reset_clocks},
      {"task_begin", [](D domain, Id, Id, Name name) { tasks::begin(domain_of(domain), text_of(name)); }},
      {"task_begin_fn",
       [](D domain, Id, Id, const void* code) { tasks::begin(domain_of(domain), text_of_function(code)); }},
      {"task_end", [](D domain) { tasks::end(domain_of(domain)); }},
      {"task_begin_ex",
       [](D domain, C clock, Timestamp time, Id, Id, Name name) {
         tasks::begin(domain_of(domain), text_of(name), time_of(clock, time));
       }},
      {"task_begin_fn_ex",
       [](D domain, C clock, Timestamp time, Id, Id, const void* code) {
         tasks::begin(domain_of(domain), text_of_function(code), time_of(clock, time));
       }},
      {"task_end_ex",
       [](D domain, C clock, Timestamp time) { tasks::end(domain_of(domain), time_of(clock, time)); }},
      {"task_begin_overlapped", begin_overlapped<Api::kTask>},
      {"task_end_overlapped", end_overlapped<Api::kTask>},
      {"task_begin_overlapped_ex",
       [](D domain, C clock, Timestamp time, Id id, Id, Name name) {
         tasks::begin_overlapped({&domain_of(domain), id, Api::kTask}, text_of(name), time_of(clock, time));
       }},
      {"task_end_overlapped_ex",
       [](D domain, C clock, Timestamp time, Id id) {
         tasks::end_overlapped({&domain_of(domain), id, Api::kTask}, time_of(clock, time));
       }},
      {"region_begin", begin_overlapped<Api::kRegion>},
      {"region_end", end_overlapped<Api::kRegion>},
      {"marker", [](D domain, Id, Name name, int) { tasks::add_marker(domain_of(domain), text_of(name)); }},
      {"marker_ex", [](D domain, C clock, Timestamp time, Id, Name name,
                       int) { tasks::add_marker(domain_of(domain), text_of(name), time_of(clock, time)); }},
      {"frame_begin_v3", [](D domain, const Id* id) { tasks::begin_overlapped(frame_key(domain, id), {}); }},
      {"frame_end_v3", [](D domain, const Id* id) { tasks::end_overlapped(frame_key(domain, id)); }},
      {"frame_submit_v3", submit_frame},
      {"event_create", create_event},
      {"event_start", mark_event<true>},
      {"event_end", mark_event<false>},
      {"counter_create",
       [](const char* name, const char* domain) { return create_counter(name, domain, ValueType::kU64); }},
      {"counter_create_typed", create_counter},
      {"counter_create_v3",
       [](D domain, const char* name, ValueType type) {
         return create_counter(name, domain_of(domain).handle.name, type);
       }},
      {"counter_destroy", destroy_counter},
      {"counter_set_value", set_counter_now},
      {"counter_set_value_v3", set_counter_now},
      {"counter_set_value_ex", set_counter},
      {"counter_inc", [](Counter* counter) { add_to_counter<1>(counter, 1); }},
      {"counter_dec", [](Counter* counter) { add_to_counter<-1>(counter, 1); }},
      {"counter_inc_delta", add_to_counter<1>},
      {"counter_dec_delta", add_to_counter<-1>},
      {"counter_inc_v3", [](D domain, Name name) { add_to_named_counter<1>(domain, name, 1); }},
      {"counter_dec_v3", [](D domain, Name name) { add_to_named_counter<-1>(domain, name, 1); }},
      {"counter_inc_delta_v3", add_to_named_counter<1>},
      {"counter_dec_delta_v3", add_to_named_counter<-1>},
  };
  for (Domain* domain = module.domains; domain != nullptr; domain = domain->next) {
    if (domain_of(domain).is_skipped) domain->flags = 0;
  }
  for (const Function* function = module.functions; function->name != nullptr; ++function) {
    constexpr std::string_view kPrefix = "__itt_";
    std::string_view name = function->name;
    if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
    const auto* found = std::find_if(std::begin(implementations), std::end(implementations),
                                     [&](const Implementation& known) { return known.name == name; });
    *function->pointer = name == "domain_create"              ? domain_creator_for(module)
                         : found != std::end(implementations) ? found->function
                                                              : function->fallback;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): ITT dictates it.
extern "C" [[gnu::visibility("default")]] void __itt_api_init(const Module* module, int /*groups*/) {
  if (module == nullptr || module->magic != kMagic || module->build <= kLastOldBuild) return;
  Options options;
  guarded([&] { (void)read_option_variables(options); });
  if (options.itt == Toggle::kOn) return bind(*module);
  for (const Function* function = module->functions; function->name != nullptr; ++function)
    *function->pointer = function->fallback;
}

}  // namespace sightline::layer::itt
