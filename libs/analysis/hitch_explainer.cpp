#include "analysis/hitch_explainer.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace sightline {
namespace {

// Above a half, so that two equal parts are not passed off as one cause.
constexpr double kCauseShare = 0.6;
constexpr size_t kLongestQuotedName = 200;

int64_t part_of(int64_t ns, double share) {
  return std::llround(static_cast<double>(ns) * share);
}

class HitchExplainer {
 public:
  using Kind = HitchCause::Kind;

  HitchExplainer(const Store& store, std::span<const Role> roles, const CoreWaits& core_waits,
                 const HitchScene& scene)
      : store_(store),
        roles_(roles),
        around_(scene.around),
        recent_(scene.recent),
        frame_(*around_.subject.frame),
        excess_(frame_.cpu.duration() - scene.median_ns),
        enough_(part_of(excess_, kCauseShare)),
        busy_(around_.of_figure([](const CostedFrame& each) { return each.frame->cpu_busy; })),
        sleep_(around_.of_figure([](const CostedFrame& each) { return each.frame->sleep; })),
        waits_(around_.of_figure([](const CostedFrame& each) -> std::optional<int64_t> {
          const Frame& frame = *each.frame;
          if (!frame.cpu_busy) return std::nullopt;
          return frame.cpu.duration() - *frame.cpu_busy - frame.sleep.value_or(0);
        })),
        starved_(core_waits.growth_in(around_)) {
    if (!waits_ && around_.subject.costs->thread) waits_ = own_sum(is_wait);
  }

  // Root causes come before the waits that they cause, and the specific before the general.
  HitchCause explain() const {
    for (const auto rule :
         {&HitchExplainer::own_creation, &HitchExplainer::gpu_work, &HitchExplainer::lack_of_core,
          &HitchExplainer::other_thread, &HitchExplainer::own_call, &HitchExplainer::own_task,
          &HitchExplainer::plain_time}) {
      if (std::optional<HitchCause> cause = (this->*rule)()) return std::move(*cause);
    }
    return no_single_cause();
  }

 private:
  using Found = std::optional<HitchCause>;

  static int64_t ns_of(const std::optional<Growth>& growth) { return growth ? growth->ns() : 0; }
  std::string name_in(const Cost& cost) const { return std::string(store_.name(cost.name).text); }
  std::string quoted(const Cost& cost) const {
    return concat('"', to_valid_utf8(store_.name(cost.name).text.substr(0, kLongestQuotedName)), '"');
  }

  CostFilter on_thread(bool own, std::function<bool(Role)> wanted) const {
    return [this, own, wanted = std::move(wanted)](const FrameCosts& frame, const Cost& cost) {
      return (frame.thread == cost.longest.track) == own && wanted(roles_[cost.name]);
    };
  }
  Growth own_sum(const std::function<bool(Role)>& wanted) const {
    return around_.of_sum(&FrameCosts::on_threads, on_thread(true, wanted));
  }
  static std::function<bool(Role)> only(Role role) {
    return [role](Role other) { return other == role; };
  }

  HitchCause cause(Kind kind, std::string_view subject, const Growth& growth) const {
    HitchCause made{kind,
                    growth.cost != nullptr ? name_in(*growth.cost) : "",
                    to_milliseconds(growth.now),
                    to_milliseconds(growth.usual),
                    concat(subject, " took ", format_duration(growth.now)),
                    {frame_.cpu}};
    if (growth.usual > 0) made.sentence += concat(" (usually ", format_duration(growth.usual), ")");
    if (growth.cost != nullptr) made.evidence.slice = growth.cost->longest;
    return made;
  }

  // For causes on the frame's own thread, whose time need not all be work.
  HitchCause with_idle_part(HitchCause made) const {
    for (const auto& [ns, words] :
         {std::pair(starved_.growth.ns(), " waiting for a core"), std::pair(ns_of(sleep_), " asleep")}) {
      if (ns < excess_ / 4) continue;
      made.sentence += concat("; the thread spent ", format_duration(ns), " more than usual", words);
      break;
    }
    return made;
  }

  // Compilation or allocation, named after the greatest piece.
  Found creation(bool own) const {
    struct Sort {
      Kind kind;
      Role piece;
      Role call;
      std::string_view verb;
      std::string_view noun;
    };
    for (const Sort& sort :
         {Sort{Kind::kCompile, Role::kCompile, Role::kCompileCall, "Compiling ", "pipeline"},
          Sort{Kind::kAllocation, Role::kAllocation, Role::kAllocationCall, "Allocating ", "block"}}) {
      const auto filter = [&](Role role) { return own ? on_thread(true, only(role)) : awaited(only(role)); };
      const Growth pieces = around_.of_sum(&FrameCosts::on_threads, filter(sort.piece));
      const Growth calls = around_.of_sum(&FrameCosts::on_threads, filter(sort.call));
      // Pieces that one call made together may each span the whole of it.
      Growth growth = calls.cost != nullptr ? calls : pieces;
      if (growth.ns() < enough_) continue;
      if (pieces.cost == nullptr) return cause(sort.kind, name_in(*growth.cost), growth);
      growth.cost = pieces.cost;
      uint64_t count = 0;
      const CostFilter is_piece = filter(sort.piece);
      for (const Cost& cost : around_.subject.costs->on_threads)
        count += is_piece(*around_.subject.costs, cost) ? cost.count : 0;
      return cause(sort.kind,
                   concat(sort.verb, sort.kind == Kind::kCompile ? "pipeline " : "", quoted(*pieces.cost),
                          count > 1 ? " and " + count_of(count - 1, concat("other ", sort.noun)) : ""),
                   growth);
    }
    return std::nullopt;
  }

  Found own_creation() const {
    const Found found = creation(true);
    return found ? Found(with_idle_part(*found)) : std::nullopt;
  }

  // Time in which the thread could have been held up by something else. Some drivers block in a submit or in
  // reading results, and some programs poll.
  int64_t blocked_growth() const {
    const auto may_block = [this](const FrameCosts& frame, const Cost& cost) {
      const std::string_view name = store_.name(cost.name).text;
      return frame.thread == cost.longest.track &&
             (roles_[cost.name] == Role::kSubmit || name == "vkGetQueryPoolResults" ||
              name == "vkGetFenceStatus" || name.starts_with("vkGetSemaphoreCounterValue"));
    };
    if (!waits_) return excess_;
    return ns_of(waits_) + ns_of(sleep_) + around_.of_sum(&FrameCosts::on_threads, may_block).ns();
  }

  Found gpu_work() const {
    if (blocked_growth() < excess_ / 2) return std::nullopt;
    std::optional<Growth> greatest;
    Neighbourhood slow = around_;
    for (const CostedFrame& suspect : recent_) {
      const std::optional<Interval>& gpu = suspect.frame->gpu;
      const bool ran_meanwhile =
          gpu ? std::min(gpu->end, frame_.cpu.end) - std::max(gpu->start, frame_.cpu.start) >= excess_ / 2
              : suspect.frame == &frame_;
      const auto growth = Neighbourhood{suspect, around_.neighbours}.of_figure(
          [](const CostedFrame& each) { return each.frame->gpu_busy; });
      if (!ran_meanwhile || ns_of(growth) < std::max(enough_, ns_of(greatest))) continue;
      greatest = growth;
      slow.subject = suspect;
    }
    if (!greatest) return std::nullopt;
    HitchCause found = name_gpu_work(slow, *greatest);
    const Frame& owner = *slow.subject.frame;
    if (owner.gpu)
      found.evidence.time = {std::min(owner.gpu->start, frame_.cpu.start),
                             std::max(owner.gpu->end, frame_.cpu.end)};
    if (&owner != &frame_)
      found.sentence += concat("; frame ", owner.number, " submitted it, and this one waited");
    return found;
  }

  HitchCause name_gpu_work(const Neighbourhood& slow, const Growth& whole) const {
    const auto grown = [&](std::string_view wanted) {
      return slow.of_names(
          &FrameCosts::on_gpu,
          [&](const FrameCosts&, const Cost& cost) { return store_.name(cost.name).category == wanted; },
          part_of(whole.ns(), kCauseShare));
    };
    const std::vector<Growth> passes = grown(category::kPass);
    const std::vector<Growth> labels = grown(category::kLabel);
    if (passes.empty() && labels.empty()) return cause(Kind::kGpuWork, "GPU work as a whole", whole);
    if (labels.empty()) return cause(Kind::kGpuPass, "GPU pass " + quoted(*passes[0].cost), passes[0]);
    // The program's own name tells more than a description such as "Dispatches", which many passes share.
    const Growth& label = innermost(labels);
    if (passes.empty()) return cause(Kind::kGpuPass, "GPU work in " + quoted(*label.cost), label);
    HitchCause found =
        cause(Kind::kGpuPass, concat("GPU pass ", quoted(*label.cost), " (", name_in(*passes[0].cost), ")"),
              label.now < passes[0].now ? label : passes[0]);
    found.name = name_in(*label.cost);
    return found;
  }

  // What lies around a slice that grew has grown as much.
  const Growth& innermost(const std::vector<Growth>& grown) const {
    return *std::min_element(grown.begin(), grown.end(), [&](const Growth& a, const Growth& b) {
      return std::pair(a.now, b.cost->longest) < std::pair(b.now, a.cost->longest);
    });
  }

  // On a crowded machine any long work also waits for a core, so the wait must leave no hitch of its own.
  Found lack_of_core() const {
    const int64_t rest = excess_ - starved_.growth.ns();
    const int64_t usual = frame_.cpu.duration() - excess_;
    if (starved_.growth.ns() < enough_ || rest > std::max<int64_t>(usual / 2, 4'000'000)) return std::nullopt;
    const std::string& thread = store_.tracks()[*around_.subject.costs->thread].info.name;
    HitchCause found =
        cause(Kind::kDescheduled, concat("Thread \"", thread, "\" was descheduled: waiting for a core"),
              starved_.growth);
    found.name = thread;
    found.evidence.slice = starved_.longest;
    if (starved_.is_estimate) found.sentence += ", going by samples";
    return found;
  }

  // Another thread's work can have held the frame up only if it ended before the frame did.
  CostFilter awaited(std::function<bool(Role)> wanted) const {
    return [this, other = on_thread(false, std::move(wanted))](const FrameCosts& frame, const Cost& cost) {
      return other(frame, cost) &&
             (&frame != around_.subject.costs || store_.time(cost.longest).end <= frame_.cpu.end);
    };
  }

  Found other_thread() const {
    if (!around_.subject.costs->thread || ns_of(waits_) + ns_of(sleep_) < enough_) return std::nullopt;
    Found found = creation(false);
    // A worker's idle time can be a task too, and grows with any hitch. So only sleep, which is how a thread
    // waits for a worker, and only one suspect thread make a task the cause.
    if (!found && ns_of(sleep_) >= enough_) {
      const std::vector<Growth> tasks =
          around_.of_names(&FrameCosts::on_threads, awaited(only(Role::kTask)), enough_);
      const auto is_elsewhere = [&](const Growth& task) {
        return task.cost->longest.track != tasks[0].cost->longest.track;
      };
      if (tasks.empty() || std::any_of(tasks.begin(), tasks.end(), is_elsewhere)) return std::nullopt;
      found = cause(Kind::kTask, "Task " + quoted(*innermost(tasks).cost), innermost(tasks));
    }
    if (found) {
      found->sentence += concat(" on thread \"", store_.tracks()[found->evidence.slice->track].info.name,
                                "\" while the frame's thread waited");
    }
    return found;
  }

  Found own_call() const {
    const std::vector<Growth> calls =
        around_.of_names(&FrameCosts::on_threads, on_thread(true, is_call), enough_);
    if (calls.empty()) return std::nullopt;
    const Cost& call = *calls[0].cost;
    const std::string subject =
        call.count > 1 ? concat(call.count, " calls of ", name_in(call)) : name_in(call);
    if (is_wait(roles_[call.name])) return cause(Kind::kWait, "Waiting in " + subject, calls[0]);
    return with_idle_part(cause(Kind::kCall, subject, calls[0]));
  }

  Found own_task() const {
    const std::vector<Growth> tasks =
        around_.of_names(&FrameCosts::on_threads, on_thread(true, only(Role::kTask)), enough_);
    if (tasks.empty()) return std::nullopt;
    return with_idle_part(cause(Kind::kTask, "Task " + quoted(*innermost(tasks).cost), innermost(tasks)));
  }

  Found plain_time() const {
    if (ns_of(waits_) >= enough_) return cause(Kind::kWait, "Waiting for the GPU or the display", *waits_);
    if (ns_of(sleep_) >= enough_)
      return cause(Kind::kSleep, "Sleep outside Vulkan (a timer, a lock or a file)", *sleep_);
    if (ns_of(busy_) < enough_) return std::nullopt;
    // Several calls that each grew a little are no plain CPU work, and no single cause either.
    if (own_sum([](Role role) { return role == Role::kCompileCall || role == Role::kAllocationCall; }).ns() >
        ns_of(busy_) - enough_)
      return std::nullopt;
    return with_idle_part(cause(Kind::kCpuWork, sleep_ ? "CPU work" : "CPU work or sleep", *busy_));
  }

  HitchCause no_single_cause() const {
    const auto gpu = around_.of_figure([](const CostedFrame& each) { return each.frame->gpu_busy; });
    if (!busy_ && !gpu && !waits_)
      return {.sentence = "n/a: the capture does not say what this frame's time went to",
              .evidence = {frame_.cpu}};
    const int64_t compiling = own_sum(only(Role::kCompileCall)).ns();
    const int64_t allocating = own_sum(only(Role::kAllocationCall)).ns();
    const std::pair<std::string_view, int64_t> parts[] = {{"compilation", compiling},
                                                          {"allocation", allocating},
                                                          {"CPU work", ns_of(busy_) - compiling - allocating},
                                                          {"waits", ns_of(waits_)},
                                                          {"sleep", ns_of(sleep_)},
                                                          {"GPU work", ns_of(gpu)}};
    std::string list;
    for (const auto& [name, ns] : parts) {
      if (ns >= excess_ / 10) list += concat(list.empty() ? ": " : ", ", name, " +", format_duration(ns));
    }
    return {.kind = Kind::kSeveral, .sentence = "No single cause" + list, .evidence = {frame_.cpu}};
  }

  const Store& store_;
  std::span<const Role> roles_;
  const Neighbourhood& around_;
  std::span<const CostedFrame> recent_;
  const Frame& frame_;
  int64_t excess_;
  // The growth that makes something the cause.
  int64_t enough_;
  std::optional<Growth> busy_;
  std::optional<Growth> sleep_;
  std::optional<Growth> waits_;
  CoreWait starved_;
};

}  // namespace

HitchCause explain_hitch(const Store& store, std::span<const Role> roles, const CoreWaits& core_waits,
                         const HitchScene& scene) {
  if (scene.around.neighbours.empty()) {
    return {.sentence = "n/a: there is no ordinary frame nearby to compare it with",
            .evidence = {scene.around.subject.frame->cpu}};
  }
  return HitchExplainer(store, roles, core_waits, scene).explain();
}

}  // namespace sightline
