// What companions hear when a batch is played, with no device behind it.
#include <gmock/gmock.h>

#include "layer/gpu/playback.h"

namespace sightline::layer {

// What these files would need a device for.
struct Device {};
QuerySlots::~QuerySlots() = default;
std::optional<SlotRange> QuerySlots::take(uint32_t, MemoryBudget::Priority) {
  return std::nullopt;
}
void QuerySlots::give_back(std::span<const SlotRange>) noexcept {}
// NOLINTNEXTLINE(modernize-use-equals-default): with a default, the linter asks for one in the header too.
ResultMemory::Lease::~Lease() {}
TickUnwrapper::TickUnwrapper(uint32_t, double ns_per_tick) : mask_(UINT64_MAX), ns_per_tick_(ns_per_tick) {}

namespace {

struct Listener : Companion {
  void finished(const CompanionRun& run) override {
    runs.push_back(run);
    throw std::bad_alloc();
  }
  std::vector<CompanionRun> runs;
};

struct NoReceiver final : ZoneReceiver {
  void add_zone(const Zone&, std::string_view) override {}
};

TEST(Companions, EachHearsOnceEvenWhereActionsWereDroppedOrAnotherThrew) {
  const Device device;
  QuerySlots slots(device);
  const auto primary = std::make_shared<Recording>(slots);
  const auto secondary = std::make_shared<Recording>(slots);
  const std::array listeners{std::make_shared<Listener>(), std::make_shared<Listener>(),
                             std::make_shared<Listener>()};
  g_budget.set_limit(4096);
  primary->add_companion(listeners[0], kNoSlot);
  secondary->add_companion(listeners[1], kNoSlot);
  while (primary->add({ActionKind::kLabelEnd})) continue;
  primary->add_child(secondary);
  primary->add_companion(listeners[2], kNoSlot);
  ASSERT_EQ(primary->actions().back().kind, ActionKind::kLabelEnd);

  Batch batch{.submission = 7, .capture = 2};
  batch.executions = {{primary.get()}, {secondary.get()}};
  const TickUnwrapper clock(64, 1);
  NoReceiver receiver;
  Playback(3, clock, receiver).play(batch, std::nullopt);
  for (const auto& listener : listeners) {
    ASSERT_EQ(listener->runs.size(), 1U);
    EXPECT_EQ(listener->runs[0].submission, 7U);
    EXPECT_FALSE(listener->runs[0].ran) << "A batch without results may be running still.";
  }
}

}  // namespace
}  // namespace sightline::layer
