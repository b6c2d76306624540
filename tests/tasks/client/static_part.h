// Stands in for what ITT links into an instrumented program, and behaves as that does. It shares no
// declaration with the collector, so that a mistake in either shows.
#pragma once

#include <cstdint>
#include <string>

namespace sightline::itt_client {

struct Domain {
  volatile int flags;
  const char* name;
  void* reserved[3];
  Domain* next;
};

struct Id {
  uint64_t parts[3];
};

// None of these loads the collector.
Domain* domain(const std::string& name);
void* string_handle(const std::string& text);
void* counter(const std::string& name, const std::string& domain, int type);

// Loads the collector at its first call. Null if that lacks the function.
void* function(const std::string& name);

template <class Result = void, class... Arguments>
Result call(const std::string& name, Arguments... arguments) {
  void* found = function(name);
  return found != nullptr ? reinterpret_cast<Result (*)(Arguments...)>(found)(arguments...) : Result();
}

template <class... Arguments>
void call_in(const Domain* domain, const std::string& name, Arguments... arguments) {
  if (domain->flags != 0) call(name, domain, arguments...);
}

}  // namespace sightline::itt_client
