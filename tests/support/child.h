#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/file.h"
#include "support/environment.h"
#include "support/wait.h"

namespace sightline::test {

struct Command {
  // The program is looked for on the PATH of `environment`, which is all that the child gets.
  std::vector<std::string> arguments;
  Environment environment;
  // Ours if empty.
  std::string directory;
};

struct Outcome {
  // As a shell gives it: 128 + N after signal N, 127 if the program could not start.
  int status = -1;
  bool timed_out = false;
  std::string out;
  std::string err;
};

// For failure messages: EXPECT_EQ(outcome.status, 0) << outcome.
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A program in the background. Its whole process group is killed on destruction.
class Child {
 public:
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  int pid() const { return pid_; }
  bool is_running() const { return !exit_status(); }
  void send_signal(int number) const;
  // As Ctrl+C in a terminal does.
  void signal_group(int number) const;
  // Its standard input stays open until close_input() or wait().
  void write_input(std::string_view text) const;
  void close_input() { input_ = os::Handle(); }

  // So far.
  std::string out() const;
  std::string err() const;
  // On either stream. False if the child ends without printing it.
  [[nodiscard]] bool wait_for_output(std::string_view text, int64_t timeout_ns = kPatience) const;
  // Kills the group if the time passes.
  Outcome wait(int64_t timeout_ns = 2 * kPatience);

 private:
  std::optional<int> exit_status() const;

  int pid_ = -1;
  os::Handle input_;
  os::Handle out_;
  os::Handle err_;
};

Outcome run(const Command& command, int64_t timeout_ns = 2 * kPatience);

}  // namespace sightline::test
