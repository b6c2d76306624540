// Arrows from GPU work to what waited for it, and the triggers' bookkeeping.
#include "layer/expectations.h"
#include "layer/gpu/sync_links.h"
#include "layer/service/trigger_watch.h"

namespace sightline::test {
namespace {

using layer::Dependency;
using layer::SyncLinks;
using layer::TriggerWatch;

class Arrows : public Rig {
 protected:
  static std::vector<Slice> sources_of(const Slice& target, std::string_view wanted) {
    std::vector<Slice> sources;
    for (const Flow& flow : target.store->flows_to(target.ref)) {
      const SliceName& name = target.store->name(flow.from);
      if (name.category == wanted)
        sources.push_back({target.store, flow.from, name.text, name.category, target.store->time(flow.from)});
    }
    return sources;
  }
};

TEST_F(Arrows, LeadFromABatchToEachKindOfWaitForIt) {
  run_scenario(capturing("pass"), {"quick_exit", "8"});
  const Store store = take_capture();
  const std::vector<Slice> batches = slices(store, category::kBatch);
  for (const char* function : {"vkWaitForFences", "vkQueueWaitIdle", "vkWaitSemaphores"}) {
    const std::vector<Slice> waits = slices(store, category::kApi, function);
    EXPECT_GE(waits.size(), 2U) << function;
    for (const Slice& wait : waits) {
      // The program waits for each submit before the next.
      const auto latest = std::find_if(batches.rbegin(), batches.rend(),
                                       [&](const Slice& batch) { return batch.time.end <= wait.time.end; });
      const std::vector<Slice> sources = sources_of(wait, category::kBatch);
      ASSERT_EQ(sources.size(), 1U) << function;
      EXPECT_EQ(sources[0].ref, latest->ref) << function;
    }
  }
}

TEST_F(Arrows, LeadFromQueueToQueue) {
  ASSERT_TRUE(ran_cleanly(run_scenario(with_shim(capturing("pass"), {{"SHIM_QUEUES", "1"}}), {"queues"})));
  const Store store = take_capture();
  size_t arrows = 0;
  for (const Slice& batch : slices(store, category::kBatch)) {
    for (const Slice& source : sources_of(batch, category::kBatch)) {
      ++arrows;
      EXPECT_NE(source.ref.track, batch.ref.track);
      EXPECT_EQ(source.argument<int64_t>("submission").value_or(0) + 1,
                batch.argument<int64_t>("submission"));
    }
  }
  EXPECT_GT(arrows, 0U);
}

TEST(SyncLinks, LinkAnEarlyWaitButNotOneThatTheHostEnded) {
  std::array<char, 3> objects{};
  auto* const semaphore = reinterpret_cast<VkSemaphore>(objects.data());
  auto* const first = reinterpret_cast<VkQueue>(&objects[1]);
  auto* const second = reinterpret_cast<VkQueue>(&objects[2]);
  SyncLinks links;
  std::vector<Dependency> found;
  links.add_timeline(semaphore, 1);
  links.add_wait({first, 10}, {semaphore, 1}, found);
  links.add_wait({first, 11}, {semaphore, 2}, found);
  links.add_wait({first, 12}, {semaphore, 3}, found);
  links.add_signal({}, {semaphore, 2}, found);
  links.add_signal({second, 13}, {semaphore, 4}, found);
  EXPECT_THAT(found, testing::ElementsAre(testing::FieldsAre(12U, 13U)));
  for (uint64_t value = 5; value < 100; ++value)
    links.add_signal({second, 100 + value}, {semaphore, value}, found);
  EXPECT_EQ(links.behind({semaphore, 90}), 190U);
  EXPECT_EQ(links.behind({semaphore, 6}), 0U) << "It was forgotten, so no later signal may stand in for it.";
}

// One frame ends each second.
std::vector<std::string> firings_in(TriggerWatch& watch, const std::vector<double>& times,
                                    uint64_t first = 1) {
  std::vector<std::string> reasons;
  for (size_t i = 0; i < times.size(); ++i) {
    const auto now = static_cast<int64_t>(first + i) * os::kSecond;
    for (const auto& firing : watch.add_frames({{first + i, 1, 1, now, times[i]}})) {
      reasons.push_back(firing.occasion.reason.substr(0, firing.occasion.reason.find(" (")));
      watch.conclude(firing.id, true, now);
    }
  }
  return reasons;
}

TEST(TriggerWatch, RestsForItsCoolDownAndStopsAtItsLimit) {
  TriggerWatch watch;
  const std::vector<Trigger> triggers{{"frame_ms > 33", TriggerAction::kFlight, 2.5, 3}};
  watch.set_triggers(triggers);
  EXPECT_THAT(firings_in(watch, {10, 40, 40, 40, 40}), testing::ElementsAre("Frame 2", "Frame 5"));
  watch.set_triggers(triggers);
  EXPECT_THAT(firings_in(watch, std::vector<double>(20, 40), 6), testing::ElementsAre("Frame 8"));
}

TEST(TriggerWatch, TakesASpikeForAHitchButNotAStep) {
  TriggerWatch watch;
  watch.set_triggers({{"hitch", TriggerAction::kFlight, 0, 0}});
  std::vector<double> times(30, 10);
  times[3] = 15;
  times.resize(60, 30);
  times[58] = 45;
  EXPECT_THAT(firings_in(watch, times), testing::ElementsAre("Frame 4"));
  const std::vector<TriggerWatch::Firing> last = watch.finish();
  ASSERT_EQ(last.size(), 1U);
  EXPECT_EQ(last[0].occasion.frame, 59U);
}

}  // namespace
}  // namespace sightline::test
