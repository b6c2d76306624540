#include "static_part.h"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <mutex>

namespace sightline::itt_client {
namespace {

constexpr const char* kNames[] = {"__itt_domain_create",
                                  "__itt_string_handle_create",
                                  "__itt_counter_create_typed",
                                  "__itt_task_begin",
                                  "__itt_task_end",
                                  "__itt_task_begin_fn",
                                  "__itt_task_begin_ex",
                                  "__itt_task_end_ex",
                                  "__itt_clock_domain_create",
                                  "__itt_task_begin_overlapped",
                                  "__itt_task_end_overlapped",
                                  "__itt_marker",
                                  "__itt_frame_begin_v3",
                                  "__itt_frame_end_v3",
                                  "__itt_frame_submit_v3",
                                  "__itt_get_timestamp",
                                  "__itt_counter_set_value",
                                  "__itt_counter_inc_delta",
                                  "__itt_counter_dec",
                                  "__itt_thread_set_name",
                                  "__itt_thread_ignore",
                                  "__itt_pause",
                                  "__itt_resume",
                                  "__itt_detach",
                                  "__itt_event_create",
                                  "__itt_event_start",
                                  "__itt_event_end",
                                  "__itt_sync_create"};

struct Entry {
  const char* name;
  void** pointer;
  void* initial;
  void* fallback;
  int group;
};

struct Global {
  unsigned char magic[8] = {0xED, 0xAB, 0xAB, 0xEC, 0x0D, 0xEE, 0xDA, 0x30};
  unsigned long version[3] = {3, 0, 20180723};
  long state[3] = {};
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  void* library = nullptr;
  void* unused[2] = {};
  Entry* entries = nullptr;
  void* next_and_threads[2] = {};
  Domain* domains = nullptr;
  void* later[6] = {};
};

struct EarlyCounter {
  const char* name;
  void* wide_name;
  const char* domain;
  void* wide_domain;
  int type;
  long index;
  uintptr_t uninitialized[3];
};

Global g_global;
void* g_pointers[std::size(kNames)];
Entry g_entries[std::size(kNames) + 1];
std::atomic<bool> g_is_bound{false};

void bind() {
  const char* path = std::getenv("INTEL_LIBITTNOTIFY64");
  g_global.library = path != nullptr ? dlopen(path, RTLD_LAZY) : nullptr;
  void* init = g_global.library != nullptr ? dlsym(g_global.library, "__itt_api_init") : nullptr;
  if (init == nullptr) return;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    // A pointer that the collector leaves alone ends the program.
    g_pointers[i] = reinterpret_cast<void*>(std::abort);
    g_entries[i] = {kNames[i], &g_pointers[i], g_pointers[i], nullptr, 1};
  }
  g_global.entries = g_entries;
  reinterpret_cast<void (*)(Global*, int)>(init)(&g_global, -1);
  g_is_bound = function("domain_create") != nullptr;
}

}  // namespace

void* function(const std::string& name) {
  static std::recursive_mutex mutex;
  static bool has_tried = false;
  if (const std::lock_guard lock(mutex); !has_tried) {
    has_tried = true;
    bind();
  }
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if ("__itt_" + name == kNames[i]) return g_pointers[i];
  }
  std::abort();
}

Domain* domain(const std::string& name) {
  if (g_is_bound) return call<Domain*>("domain_create", name.c_str());
  for (Domain* known = g_global.domains; known != nullptr; known = known->next) {
    if (known->name == name) return known;
  }
  return g_global.domains = new Domain{1, strdup(name.c_str()), {}, g_global.domains};
}

void* string_handle(const std::string& text) {
  if (g_is_bound) return call<void*>("string_handle_create", text.c_str());
  return new void* [5] { strdup(text.c_str()) };
}

void* counter(const std::string& name, const std::string& domain, int type) {
  if (g_is_bound) return call<void*>("counter_create_typed", name.c_str(), domain.c_str(), type);
  return new EarlyCounter{strdup(name.c_str()), nullptr, strdup(domain.c_str()), nullptr, type, 0, {1, 1, 1}};
}

}  // namespace sightline::itt_client
