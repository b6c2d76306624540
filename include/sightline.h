/* Zones, markers and counters for the Sightline profiler, and captures on the program's own request.
 *
 * Copy this file into a C99 or C++ project. There is nothing to link, except -ldl before glibc 2.34. Unless
 * the program was launched by Sightline, each function does nothing and returns 0. With SIGHTLINE_DISABLE
 * defined, or on a system other than Linux, the calls compile to nothing.
 *
 * Any thread may call any function, at any time but in a signal handler. Texts are UTF-8 and are copied.
 */
#ifndef SIGHTLINE_H
#define SIGHTLINE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__linux__) && defined(__GNUC__) && !defined(SIGHTLINE_DISABLE)
#define SIGHTLINE_ENABLED 1
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#else
#define SIGHTLINE_ENABLED 0
#endif

#ifdef __cplusplus
#define SIGHTLINE_NULL_ nullptr
extern "C" {
#else
#define SIGHTLINE_NULL_ NULL
#endif

enum {
  /* One frame in detail, starting at a frame boundary. */
  SIGHTLINE_CAPTURE_FRAME = 1,
  SIGHTLINE_CAPTURE_TRACE = 2,
  SIGHTLINE_CAPTURE_STREAM = 3,
  /* The last seconds, from the flight recorder. */
  SIGHTLINE_CAPTURE_FLIGHT = 4
};

/* The binary interface, for bindings to other languages. The library that the variable SIGHTLINE_LIBRARY
 * names exports sightline_get_api. Given the version that the caller needs, it returns a table of that
 * version or a later one, which lasts as long as the process, or null. A version only ever adds members at
 * the end. */
#define SIGHTLINE_API_VERSION 1

typedef struct SightlineApi {
  uint32_t version;
  void (*zone_begin)(const char* name);
  void (*zone_end)(void);
  void (*marker)(const char* name);
  void (*counter)(const char* name, double value);
  void (*thread_name)(const char* name);
  int (*start_capture)(int kind, double seconds);
  void (*stop_capture)(void);
  int (*is_capturing)(void);
} SightlineApi;

typedef const SightlineApi* (*SightlineGetApi)(uint32_t version);

#if SIGHTLINE_ENABLED
static inline const SightlineApi* sightline_load_api_(void) {
  const int saved_errno = errno;
  /* A set-uid program must not load what its caller names. */
  const char* path = getauxval(AT_SECURE) == 0 ? getenv("SIGHTLINE_LIBRARY") : SIGHTLINE_NULL_;
  void* library = path && *path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : SIGHTLINE_NULL_;
  void* symbol = library ? dlsym(library, "sightline_get_api") : SIGHTLINE_NULL_;
  SightlineGetApi get_api;
  memcpy(&get_api, &symbol, sizeof get_api);
  errno = saved_errno;
  return get_api ? get_api(SIGHTLINE_API_VERSION) : SIGHTLINE_NULL_;
}
#endif

/* Null when Sightline is absent. */
static inline const SightlineApi* sightline_api(void) {
#if SIGHTLINE_ENABLED
  static const SightlineApi* api;
  static int is_known;
  if (__builtin_expect(!__atomic_load_n(&is_known, __ATOMIC_ACQUIRE), 0)) {
    __atomic_store_n(&api, sightline_load_api_(), __ATOMIC_RELAXED);
    __atomic_store_n(&is_known, 1, __ATOMIC_RELEASE);
  }
  return __atomic_load_n(&api, __ATOMIC_RELAXED);
#else
  return SIGHTLINE_NULL_;
#endif
}

/* Zones nest, and each ends on the thread that began it. */
static inline void sightline_zone_begin(const char* name) {
  const SightlineApi* api = sightline_api();
  if (api) api->zone_begin(name);
}

static inline void sightline_zone_end(void) {
  const SightlineApi* api = sightline_api();
  if (api) api->zone_end();
}

/* A moment on this thread. */
static inline void sightline_marker(const char* name) {
  const SightlineApi* api = sightline_api();
  if (api) api->marker(name);
}

/* The counter has this value from now on. */
static inline void sightline_counter(const char* name, double value) {
  const SightlineApi* api = sightline_api();
  if (api) api->counter(name, value);
}

/* Names this thread in captures. Its name in the system stays. */
static inline void sightline_thread_name(const char* name) {
  const SightlineApi* api = sightline_api();
  if (api) api->thread_name(name);
}

/* `kind` is a SIGHTLINE_CAPTURE_ value. With 0 `seconds` the capture is as long as one that a hotkey starts.
 * Waits until it has begun, which takes milliseconds, and returns 1; or 0 if it cannot, as while another
 * runs. The flight recorder is saved in the background, and 1 means that it has something to save. */
static inline int sightline_start_capture(int kind, double seconds) {
  const SightlineApi* api = sightline_api();
  return api ? api->start_capture(kind, seconds) : 0;
}

/* Ends the running capture, if sightline_start_capture began it. */
static inline void sightline_stop_capture(void) {
  const SightlineApi* api = sightline_api();
  if (api) api->stop_capture();
}

/* Whether a capture is recording, whoever began it. */
static inline int sightline_is_capturing(void) {
  const SightlineApi* api = sightline_api();
  return api ? api->is_capturing() : 0;
}

#ifdef __cplusplus
} /* extern "C" */

namespace {

/* Each source file has its own, like the functions that it calls. */
class SightlineScopedZone {
 public:
  explicit SightlineScopedZone(const char* name) { sightline_zone_begin(name); }
  SightlineScopedZone(const SightlineScopedZone&) = delete;
  SightlineScopedZone& operator=(const SightlineScopedZone&) = delete;
  ~SightlineScopedZone() { sightline_zone_end(); }
};

} /* namespace */

#define SIGHTLINE_PASTE_(a, b) a##b
#define SIGHTLINE_JOIN_(a, b) SIGHTLINE_PASTE_(a, b)
/* A zone from here to the end of the block. */
#define SIGHTLINE_ZONE(name) const SightlineScopedZone SIGHTLINE_JOIN_(sightline_zone_at_, __LINE__)(name)
#endif

#endif /* SIGHTLINE_H */
