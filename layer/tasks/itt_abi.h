// The binary interface between a collector and the static part of Intel's ITT API, which is linked into each
// instrumented module. The static part opens the library in INTEL_LIBITTNOTIFY64 at its first call that
// records something, and has that library's __itt_api_init fill its function pointers. Until then it makes
// domains, string handles and counters by itself.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <type_traits>

namespace sightline::layer::itt {

struct Domain {
  // The caller's macros skip every call while it is 0.
  volatile int flags;
  const char* name;
  const void* wide_name;
  int unused;
  void* collectors_own;
  Domain* next;
};

struct StringHandle {
  const char* text;
  const void* wide_text;
  int unused;
  void* collectors_own;
  StringHandle* next;
};

enum class ValueType : int { kUnknown, kU64, kS64, kU32, kS32, kU16, kS16, kFloat, kDouble };

// Its beginning. The static part leaves the later members uninitialized.
struct Counter {
  const char* name;
  const void* wide_name;
  const char* domain;
  const void* wide_domain;
  ValueType type;
  void* collectors_own;
};

struct Id {
  uint64_t first;
  uint64_t second;
  uint64_t third;

  bool operator==(const Id&) const = default;
};

using Timestamp = uint64_t;
constexpr Timestamp kNoTimestamp = UINT64_MAX;
constexpr int kHostScope = 1;

struct ClockInfo {
  uint64_t frequency;
  // The clock's reading when it was asked.
  uint64_t base;
};

using ClockReader = void (*)(ClockInfo* info, void* data);

struct ClockDomain {
  ClockInfo info;
  ClockReader read;
  void* data;
  int unused;
  void* collectors_own;
  ClockDomain* next;
};

// A list of these ends with one without a name.
struct Function {
  const char* name;
  void** pointer;
  void* before_binding;
  // For the pointer, if the collector lacks the function.
  void* fallback;
  int group;
};

constexpr std::array<uint8_t, 8> kMagic = {0xED, 0xAB, 0xAB, 0xEC, 0x0D, 0xEE, 0xDA, 0x30};
// Up to this build, Function had no fallback.
constexpr unsigned long kLastOldBuild = 20101001;

// The beginning of what one static part holds.
struct Module {
  std::array<uint8_t, 8> magic;
  unsigned long major_version;
  unsigned long minor_version;
  unsigned long build;
  std::array<long, 3> initialization;
  std::remove_pointer_t<std::mutex::native_handle_type> mutex;
  void* library;
  void* error_handler;
  const char** library_path;
  Function* functions;
  Module* next;
  void* threads;
  Domain* domains;
  StringHandle* strings;
};

}  // namespace sightline::layer::itt
