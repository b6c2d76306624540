#include "capture/perfetto/roster.h"

#include "base/text.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

std::string_view first_word_in(std::string_view message, uint32_t cmdline) {
  for (Field field(message); field.next();) {
    if (field.number() == cmdline) return field.bytes();
  }
  return {};
}

}  // namespace

void Roster::add_process_tree(std::string_view tree) {
  for (Field field(tree); field.next();) {
    if (field.number() == process_tree::kProcesses) {
      const uint32_t pid = uint32_in(field.bytes(), process_tree::kPid);
      tasks_[pid].pid = pid;
      name_process(pid, first_word_in(field.bytes(), process_tree::kCmdline));
    } else if (field.number() == process_tree::kThreads) {
      const uint32_t tid = uint32_in(field.bytes(), process_tree::kTid);
      if (const uint32_t pid = uint32_in(field.bytes(), process_tree::kTgid); pid != 0) tasks_[tid].pid = pid;
      add_comm(tid, bytes_in(field.bytes(), process_tree::kThreadName), INT64_MIN);
    }
  }
}

uint32_t Roster::add_process_descriptor(std::string_view descriptor) {
  const uint32_t pid = uint32_in(descriptor, process_descriptor::kPid);
  if (!process_names_.contains(pid))
    name_process(pid, first_word_in(descriptor, process_descriptor::kCmdline));
  name_process(pid, bytes_in(descriptor, process_descriptor::kName));
  return pid;
}

Thread Roster::add_thread_descriptor(std::string_view descriptor) {
  const Thread thread{uint32_in(descriptor, thread_descriptor::kPid),
                      uint32_in(descriptor, thread_descriptor::kTid)};
  suggest_process_of(thread.tid, thread.pid);
  name_thread(thread, bytes_in(descriptor, thread_descriptor::kName));
  return thread;
}

void Roster::name_process(uint32_t pid, std::string_view name) {
  if (!name.empty()) process_names_[pid] = name;
}

void Roster::name_thread(Thread thread, std::string_view name) {
  if (!name.empty()) thread_names_[thread] = name;
}

void Roster::add_comm(uint32_t tid, std::string_view comm, int64_t time) {
  Task& task = tasks_[tid];
  if (comm.empty() || time < task.comm_time) return;
  task.comm = comm;
  task.comm_time = time;
}

void Roster::suggest_process_of(uint32_t tid, uint32_t pid) {
  if (Task& task = tasks_[tid]; task.pid == 0) task.pid = pid;
}

uint32_t Roster::pid_of(uint32_t tid) const {
  const auto found = tasks_.find(tid);
  return found != tasks_.end() ? found->second.pid : 0;
}

std::string_view Roster::process_name(uint32_t pid) const {
  if (const auto named = process_names_.find(pid); named != process_names_.end()) return named->second;
  const auto main_thread = tasks_.find(pid);
  return main_thread != tasks_.end() ? main_thread->second.comm : std::string_view();
}

std::string_view Roster::thread_name(Thread thread) const {
  for (const Thread key : {thread, Thread{0, thread.tid}}) {
    if (const auto named = thread_names_.find(key); named != thread_names_.end()) return named->second;
  }
  const auto task = tasks_.find(thread.tid);
  if (task != tasks_.end() && !task->second.comm.empty()) return task->second.comm;
  return thread.tid == thread.pid ? process_name(thread.pid) : std::string_view();
}

std::string Roster::thread_title(Thread thread) const {
  const std::string_view name = thread_name(thread);
  return concat(name.empty() ? "Thread" : name, " ", thread.tid);
}

ProcessId Roster::process(uint32_t pid) {
  if (pid == 0) return builder_.system();
  const auto [found, is_new] = processes_.try_emplace(pid);
  if (is_new) {
    found->second = builder_.add_process(pid, {});
    builder_.set_process_order(found->second, pid);
  }
  return found->second;
}

void Roster::put_first(uint32_t pid, uint64_t frames) {
  if (pid != 0) builder_.set_process_order(process(pid), -static_cast<int64_t>(frames));
}

void Roster::finish() {
  for (const auto& [pid, process] : processes_) {
    const std::string_view name = process_name(pid);
    builder_.rename_process(process, name.empty() ? "unknown" : name);
  }
}

}  // namespace sightline::perfetto
