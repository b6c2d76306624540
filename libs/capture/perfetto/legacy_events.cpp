#include "capture/perfetto/legacy_events.h"

#include <cmath>

#include "base/text.h"
#include "capture/import/argument_values.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

void add_legacy_async(const LegacyEvent& legacy, Event event, uint32_t pid, Context& context) {
  // The lower-case phases nest under one id. The older ones pair up by name.
  const bool nests = legacy.phase == 'b' || legacy.phase == 'e' || legacy.phase == 'n';
  if (legacy.phase == 'b' || legacy.phase == 'S') event.type = Event::Type::kBegin;
  if (legacy.phase == 'e' || legacy.phase == 'F')
    event.type = event.name.empty() ? Event::Type::kEnd : Event::Type::kNamedEnd;
  const uint64_t key =
      id_in(IdSpace::kLegacyAsync, legacy.id, (legacy.id_is_local ? uint64_t{pid} << 1 : 0) + (nests ? 1 : 0),
            nests ? event.category : event.name, legacy.id_scope);
  context.log.add(context.log.stack(key, [&] { return Destination::beside_threads(pid, {}); }), event);
}

void add_legacy_flow(const LegacyEvent& legacy, Event event, StackId stack, uint32_t pid, Context& context) {
  FlowStep step{id_in(IdSpace::kLegacyFlow, legacy.id, legacy.id_is_local ? pid : 0, event.category,
                      concat(event.name, '\0', legacy.id_scope))};
  if (legacy.phase != 't') step.phase = legacy.phase == 's' ? FlowPhase::kBegin : FlowPhase::kEnd;
  event.type = legacy.phase == 'f' && !legacy.binds_to_enclosing ? Event::Type::kFlowInNext
                                                                 : Event::Type::kFlowInEnclosing;
  event.flows = {&step, 1};
  context.log.add(stack, event);
}

void add_legacy_counters(const LegacyEvent& legacy, const Event& event, uint32_t pid, Context& context) {
  const std::string name = legacy.id != 0 ? concat(event.name, '[', legacy.id, ']') : std::string(event.name);
  for (const Argument& argument : event.arguments) {
    const std::string series = argument.key == "value" ? name : concat(name, ' ', argument.key);
    // The store counts what is no number as skipped.
    context.counters.add_sample({pid, kPlainCounters, series}, event.time,
                                value_as_number(argument.value).value_or(NAN));
  }
}

void add_legacy_instant(const LegacyEvent& legacy, const Event& event, StackId stack, uint32_t pid,
                        Context& context) {
  if (legacy.instant_scope == legacy_event::kScopeGlobal ||
      legacy.instant_scope == legacy_event::kScopeProcess) {
    const uint32_t owner = legacy.instant_scope == legacy_event::kScopeProcess ? pid : 0;
    stack = context.log.stack(id_in(IdSpace::kInstants, owner),
                              [&] { return Destination::beside_threads(owner, "Instants"); });
  }
  context.log.add(stack, event);
}

// For phases that have no place in time of their own, or one that a slice would misstate.
std::string skipped_phase_name(char phase) {
  if (phase == 'v' || phase == 'V') return "memory dumps";
  if (phase == 'c') return "clock sync events";
  if (phase == '=') return "links between ids";
  return concat("legacy events of the unknown phase \"", to_printable({&phase, 1}), '"');
}

}  // namespace

Thread LegacyEvent::apply_to(Thread writer) const {
  // Another process without a thread means its main thread.
  const uint32_t default_tid = pid && *pid != writer.pid ? *pid : writer.tid;
  return {pid.value_or(writer.pid), tid && *tid != UINT32_MAX ? *tid : default_tid};
}

LegacyEvent decode_legacy_event(std::string_view message) {
  LegacyEvent legacy;
  for (Field field(message); field.next();) {
    const uint32_t number = field.number();
    if (number == legacy_event::kPhase) legacy.phase = static_cast<char>(field.uint());
    if (number == legacy_event::kNameIid) legacy.name_iid = field.uint();
    if (number == legacy_event::kDurationUs) legacy.duration_us = field.integer();
    if (number == legacy_event::kUnscopedId || number == legacy_event::kLocalId ||
        number == legacy_event::kGlobalId) {
      legacy.id = field.uint();
      legacy.id_is_local = number == legacy_event::kLocalId;
    }
    if (number == legacy_event::kIdScope) legacy.id_scope = field.bytes();
    if (number == legacy_event::kBindId) legacy.bind_id = field.uint();
    if (number == legacy_event::kFlowDirection) legacy.flow_direction = field.uint();
    if (number == legacy_event::kBindToEnclosing) legacy.binds_to_enclosing = field.uint() != 0;
    if (number == legacy_event::kInstantScope) legacy.instant_scope = field.uint();
    if (number == legacy_event::kPidOverride) legacy.pid = field.uint32();
    if (number == legacy_event::kTidOverride) legacy.tid = field.uint32();
  }
  return legacy;
}

std::optional<FlowStep> bound_flow_step(const LegacyEvent& legacy) {
  if (legacy.flow_direction == 0) return std::nullopt;
  FlowStep step{id_in(IdSpace::kBoundFlow, legacy.bind_id)};
  if (legacy.flow_direction == legacy_event::kFlowIn) step.phase = FlowPhase::kBranch;
  if (legacy.flow_direction == legacy_event::kFlowOut) step.phase = FlowPhase::kBegin;
  return step;
}

StackId legacy_thread_stack(Thread thread, Context& context) {
  return context.log.stack(id_in(IdSpace::kLegacyThread, thread.pid, thread.tid),
                           [&] { return Destination::of_thread(thread); });
}

void add_legacy_metadata(const LegacyEvent& legacy, std::string_view name, Thread writer, Context& context) {
  const Thread thread = legacy.apply_to(writer);
  const auto text = text_argument(context.arguments.all(), "name").value_or("");
  if (name == "thread_name") return context.roster.name_thread(thread, text);
  if (name == "process_name") return context.roster.name_process(thread.pid, text);
  context.builder.add_skipped("metadata events other than names");
}

void add_legacy_event(const LegacyEvent& legacy, Event event, StackId stack, Thread thread,
                      Context& context) {
  switch (legacy.phase) {
    case 'B':
    case 'E':
      event.type = legacy.phase == 'B' ? Event::Type::kBegin : Event::Type::kEnd;
      return context.log.add(stack, event);
    case 'X': {
      const auto duration = scale_time(legacy.duration_us, 1000);
      if (!duration) return context.builder.add_skipped(kEventsWithoutTime);
      // Chrome writes -1 for a slice that had not ended.
      if (*duration < 0) {
        event.type = Event::Type::kUnfinished;
      } else {
        event.type = Event::Type::kWhole;
        event.duration = *duration;
      }
      return context.log.add(stack, event);
    }
    case 'b':
    case 'e':
    case 'n':
    case 'S':
    case 'T':
    case 'p':
    case 'F':
      return add_legacy_async(legacy, event, thread.pid, context);
    case 's':
    case 't':
    case 'f':
      return add_legacy_flow(legacy, event, stack, thread.pid, context);
    case 'C':
      return add_legacy_counters(legacy, event, thread.pid, context);
    // Instants, marks, samples, the life of objects, and entering and leaving contexts.
    case 'i':
    case 'I':
    case 'R':
    case 'P':
    case 'N':
    case 'O':
    case 'D':
    case '(':
    case ')':
      return add_legacy_instant(legacy, event, stack, thread.pid, context);
    default:
      return context.builder.add_skipped(skipped_phase_name(legacy.phase));
  }
}

}  // namespace sightline::perfetto
