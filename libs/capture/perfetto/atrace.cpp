#include "capture/perfetto/atrace.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"

namespace sightline::perfetto {
namespace {

constexpr std::string_view kAtraceCategory = "atrace";

// Names may hold bars themselves, so each phase says from which side its fields are taken.
std::string_view take_first_part(std::string_view& text) {
  const std::string_view part = text.substr(0, text.find('|'));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

std::string_view take_last_part(std::string_view& text) {
  const size_t bar = text.rfind('|');
  const std::string_view part = bar == std::string_view::npos ? text : text.substr(bar + 1);
  text.remove_suffix(std::min(text.size(), part.size() + 1));
  return part;
}

// Chrome adds a category after the number.
std::optional<std::string_view> take_number(std::string_view& text) {
  for (int i = 0; i < 2 && text.find('|') != std::string_view::npos; ++i) {
    if (const std::string_view part = take_last_part(text); parse_number<double>(part)) return part;
  }
  return std::nullopt;
}

void add_on_thread(Event::Type type, std::string_view name, uint32_t tid, int64_t time, Context& context) {
  const StackId stack = context.log.stack(id_in(IdSpace::kAtraceThread, tid), [&] {
    return Destination::of_thread({0, tid});
  });
  context.log.add(stack, {type, time, name, kAtraceCategory});
}

// The name of an S or F is that of its track too. G and H have one of their own for the track.
bool add_atrace_async(char phase, std::string_view rest, uint32_t pid, int64_t time, Context& context) {
  const auto cookie = take_number(rest);
  if (!cookie) return false;
  const std::string_view track = phase == 'S' || phase == 'F' ? rest : take_first_part(rest);
  const StackId stack = context.log.stack(id_in(IdSpace::kAtraceAsync, pid, 0, track, *cookie),
                                          [&] { return Destination::beside_threads(pid, track); });
  const Argument argument{"cookie", parse_number<int64_t>(*cookie).value_or(0)};
  if (phase == 'S' || phase == 'G') {
    context.log.add(stack, {Event::Type::kBegin, time, rest, kAtraceCategory, {&argument, 1}});
  } else {
    context.log.add(stack, {Event::Type::kEnd, time});
  }
  return true;
}

bool add_atrace_event(std::string_view line, uint32_t tid, int64_t time, Context& context) {
  const std::string_view phase = take_first_part(line);
  if (phase.size() != 1) return false;
  if (phase == "E") {
    add_on_thread(Event::Type::kEnd, {}, tid, time, context);
    return true;
  }
  const auto pid = parse_number<uint32_t>(take_first_part(line));
  if (!pid) return false;
  switch (phase[0]) {
    case 'B':
    case 'I':
      context.roster.suggest_process_of(tid, *pid);
      add_on_thread(phase == "B" ? Event::Type::kBegin : Event::Type::kInstant, line, tid, time, context);
      return true;
    case 'N': {
      const std::string_view track = take_first_part(line);
      const StackId stack = context.log.stack(id_in(IdSpace::kAtraceTrack, *pid, 0, track),
                                              [&] { return Destination::beside_threads(*pid, track); });
      context.log.add(stack, {Event::Type::kInstant, time, line, kAtraceCategory});
      return true;
    }
    case 'C': {
      const auto value = take_number(line);
      if (value)
        context.counters.add_sample({*pid, kPlainCounters, line}, time, *parse_number<double>(*value));
      return value.has_value();
    }
    case 'S':
    case 'F':
    case 'G':
    case 'H':
      return add_atrace_async(phase[0], line, *pid, time, context);
    default:
      return false;
  }
}

}  // namespace

void add_atrace_line(std::string_view line, uint32_t tid, int64_t time, Context& context) {
  while (line.ends_with('\n') || line.ends_with('\0')) line.remove_suffix(1);
  // It only repeats what the clock snapshots say.
  if (line.starts_with("trace_event_clock_sync:")) return;
  if (!add_atrace_event(line, tid, time, context))
    context.builder.add_skipped("kernel trace lines that are not atrace");
}

}  // namespace sightline::perfetto
