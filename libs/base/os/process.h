// Facts about this process and thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/result.h"

namespace sightline::os {

uint32_t process_id();
uint32_t thread_id();
std::string thread_name();
std::vector<std::string> command_line();
std::string executable_path();
// Leaves out mapped files, and so the layer's own pool and ring.
std::optional<uint64_t> private_resident_bytes();

// A program may handle the first, and clean up.
enum class Ending : bool { kAsk, kForce };
void end_this_process(Ending ending);

// Empty when unset.
std::string variable(const char* name);
// Each as NAME=VALUE.
std::vector<std::string> environment();

uint64_t random_id();
// Raises no signal if nobody reads.
void write_to_standard_error(std::string_view text) noexcept;

// The thread blocks all signals but its own faults, so that the host's handlers run only on the host's
// threads.
Result<std::thread> start_background_thread(const char* name, std::function<void()> body);

void call_in_forked_child(void (*handler)());

// Calls a function as each enrolled thread ends. Unlike a thread_local destructor it costs nothing on
// access, and does not run for the main thread at exit, when the layer may still be called.
class ThreadExitHook {
 public:
  explicit ThreadExitHook(void (*handler)(void*));
  void enroll_this_thread() const;

 private:
  unsigned key_ = 0;
  bool usable_ = false;
};

// Null if the library or symbol is missing. The library stays loaded.
void* find_library_symbol(const char* library, const char* symbol);

}  // namespace sightline::os
