// An instrumented program that does what its one argument says, such as "begin Game Update, end Game".
#include <sightline.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <functional>
#include <map>
#include <span>
#include <thread>

#include "base/os/clock.h"
#include "base/text.h"
#include "harness/commands.h"
#include "static_part.h"

namespace sightline::itt_client {
namespace {

using Words = std::vector<std::string>;
using Steps = std::span<const Words>;

struct Gpu {
  harness::Instance instance;
  harness::Device device{instance};
  harness::Commands commands{device, device.main_queue()};
};

// Neither is destroyed at exit.
Gpu* g_gpu = nullptr;
Steps g_steps_at_exit;

uint64_t number(const std::string& word) {
  return parse_number<uint64_t>(word).value();
}

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

void task_on_own_clock(const Words& w) {
  struct Info {
    uint64_t frequency;
    uint64_t base;
  };
  const auto read_clock = [](Info* info, void* /*data*/) { *info = {1000, 5000}; };
  void* clock = call<void*>("clock_domain_create", +read_clock, nullptr);
  call_in(domain(w[1]), "task_begin_ex", clock, uint64_t{5010}, Id{}, Id{}, string_handle(w[2]));
  call_in(domain(w[1]), "task_end_ex", clock, 5010 + number(w[3]));
}

void submit_frame(const Words& w) {
  const auto now = call<uint64_t>("get_timestamp");
  os::sleep_ns(static_cast<int64_t>(number(w[2])) * os::kMillisecond);
  call_in(domain(w[1]), "frame_submit_v3", nullptr, now, UINT64_MAX);
}

int event(const std::string& name) {
  return call<int>("event_create", name.c_str(), static_cast<int>(name.size()));
}

void do_step(const Words& words) {
  constexpr int kU64 = 1;
  constexpr int kFloat = 7;
  using W = const Words&;
  static const auto* actions = new std::map<std::string, std::function<void(W)>>{
      {"flags", [](W w) { domain(w[1])->flags = static_cast<int>(number(w[2])); }},
      {"begin", [](W w) { call_in(domain(w[1]), "task_begin", Id{}, Id{}, string_handle(w[2])); }},
      {"begin_unnamed", [](W w) { call_in(domain(w[1]), "task_begin", Id{}, Id{}, nullptr); }},
      {"begin_function", [](W w) { call_in(domain(w[1]), "task_begin_fn", Id{}, Id{}, &getpid); }},
      {"end", [](W w) { call_in(domain(w[1]), "task_end"); }},
      {"task", [](W w) { do_step({"begin", w[1], w[2]}), do_step({"end", w[1]}); }},
      {"own_clock", task_on_own_clock},
      {"open",
       [](W w) { call_in(domain(w[1]), "task_begin_overlapped", Id{{number(w[3])}}, Id{}, string_handle(w[2])); }},
      {"close", [](W w) { call_in(domain(w[1]), "task_end_overlapped", Id{{number(w[2])}}); }},
      {"marker", [](W w) { call_in(domain(w[1]), "marker", Id{}, string_handle(w[2]), 1); }},
      {"frame_begin", [](W w) { call_in(domain(w[1]), "frame_begin_v3", nullptr); }},
      {"frame_end", [](W w) { call_in(domain(w[1]), "frame_end_v3", nullptr); }},
      {"frame_submit", submit_frame},
      {"event_start", [](W w) { call<int>("event_start", event(w[1])); }},
      {"event_end", [](W w) { call<int>("event_end", event(w[1])); }},
      {"add", [](W w) { call("counter_inc_delta", counter(w[2], w[1], kU64), number(w[3])); }},
      {"subtract_one", [](W w) { call("counter_dec", counter(w[2], w[1], kU64)); }},
      {"set_float",
       [](W w) {
         const float value = parse_number<float>(w[3]).value();
         call("counter_set_value", counter(w[2], w[1], kFloat), &value);
       }},
      {"name", [](W w) { call("thread_set_name", w[1].c_str()); }},
      {"call", [](W w) { call(w[1]); }},
      {"zone", [](W w) { SIGHTLINE_ZONE(w[1].c_str()); }},
      {"capture",
       [](W w) { say(concat("granted ", sightline_start_capture(static_cast<int>(number(w[1])), 0))); }},
      {"stop", [](W) { sightline_stop_capture(); }},
      {"vulkan", [](W) { g_gpu = new Gpu; }},
      {"submit", [](W) { g_gpu->commands.begin(), g_gpu->commands.barrier(), g_gpu->commands.run(); }},
      {"no_vulkan", [](W) { delete g_gpu; }},
      {"sleep", [](W w) { os::sleep_ns(static_cast<int64_t>(number(w[1])) * os::kMillisecond); }},
      {"wait", [](W) { say("waiting"), std::getchar(); }},
      {"exit", [](W) { std::exit(0); }},
      {"kill", [](W) { std::raise(SIGKILL); }}};
  actions->at(words[0])(words);
}

// How many steps come before the "done" that closes the block.
size_t block_size(Steps steps) {
  int depth = 1;
  for (size_t i = 0; i < steps.size(); ++i) {
    depth += steps[i][0] == "done" ? -1 : steps[i][0].ends_with(':') ? 1 : 0;
    if (depth == 0) return i;
  }
  std::abort();
}

void run(Steps steps);

void run_block(const Words& head, Steps block) {
  if (head[0] == "repeat:") {
    for (uint64_t i = number(head[1]); i != 0; --i) run(block);
  } else if (head[0] == "threads:") {
    std::vector<std::jthread> threads;
    for (uint64_t i = number(head[1]); i != 0; --i) threads.emplace_back(run, block);
  } else if (head[0] == "background:") {
    std::thread([block] {
      for (;;) run(block);
    }).detach();
  } else if (head[0] == "at_exit:") {
    g_steps_at_exit = block;
    std::atexit([] { run(g_steps_at_exit); });
  } else if (head[0] == "fork:") {
    const pid_t child = fork();
    if (child == 0) {
      run(block);
      std::exit(0);
    }
    int status = -1;
    if (waitpid(child, &status, 0) != child || status != 0) std::abort();
  } else {
    std::abort();
  }
}

void run(Steps steps) {
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i][0].ends_with(':')) {
      const Steps block = steps.subspan(i + 1, block_size(steps.subspan(i + 1)));
      run_block(steps[i], block);
      i += block.size() + 1;
    } else {
      do_step(steps[i]);
    }
  }
}

}  // namespace
}  // namespace sightline::itt_client

int main(int count, char** arguments) {
  using namespace sightline;
  if (count != 2) return 2;
  static auto* steps = new std::vector<itt_client::Words>;
  for (const std::string_view step : split(arguments[1], ',')) {
    const auto words = split(trimmed(step), ' ');
    steps->emplace_back(words.begin(), words.end());
  }
  itt_client::run(*steps);
  return 0;
}
