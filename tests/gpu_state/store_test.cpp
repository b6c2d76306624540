// The clock's warnings, the book of allocations, and events that no layer would write.
#include <bit>
#include <cmath>

#include "analysis/allocations.h"
#include "analysis/gpu_clock.h"
#include "capture/events/gpu_state/gpu_state_events.h"
#include "capture/store/store_builder.h"
#include "capture/timeline/interpreter.h"
#include "gpu_state/fixture.h"
#include "layer/gpu_state/allocation_book.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The events come a millisecond apart.
Store store_of_events(std::vector<NamedEvent> events) {
  StoreBuilder builder;
  Interpreter interpreter(builder, Interpreter::Source::kWholeFile);
  uint64_t time = 0;
  for (NamedEvent& named : events) {
    if (named.event.begin == 0) named.event.begin = named.event.end = time += os::kMillisecond;
    named.event.clock = EventClock::kMonotonic;
  }
  interpreter.add_events(events);
  interpreter.finish();
  return std::move(builder).finish();
}

Store store_of_clocks(std::initializer_list<double> clocks,
                      std::string_view source = "Card at 0000:03:00.0 through amdgpu") {
  std::vector<NamedEvent> events{{{.kind = gpu_state::kFact}, {"GPU state", source}}};
  for (const double clock : clocks)
    events.push_back({{.value = std::bit_cast<uint64_t>(clock), .kind = gpu_state::kSample},
                      {"GPU clock", "MHz", "Card"}});
  return store_of_events(events);
}

TEST(GpuClock, WarnsAboveFivePercent) {
  EXPECT_FALSE(find_clock_movement(store_of_clocks({})));
  EXPECT_FALSE(find_clock_movement(store_of_clocks({2000})));
  EXPECT_FALSE(find_clock_movement(store_of_clocks({2000, 1901, 2000})));
  EXPECT_THAT(find_clock_movement(store_of_clocks({2000, 1898, 2000})).value().text, HasSubstr("5.1%"));
  EXPECT_FALSE(find_clock_movement(store_of_clocks({0, 0, NAN})));
}

TEST(GpuClock, ComparesTheMeansOfTwoCaptures) {
  const Store base = store_of_clocks({2000, 2000, 2000});
  EXPECT_FALSE(find_clock_difference(base, store_of_clocks({1950, 1950})));
  EXPECT_FALSE(find_clock_difference(base, store_of_clocks({})));
  EXPECT_FALSE(find_clock_difference(store_of_clocks({}), base));
  EXPECT_THAT(find_clock_difference(base, store_of_clocks({1700, 1900, 1800})).value().text,
              HasSubstr("2000 MHz in the base capture and 1800 MHz in the new one, 10.0% lower"));
  EXPECT_THAT(find_clock_difference(base, store_of_clocks({2200})).value().text, HasSubstr("10.0% higher"));
}

TEST(GpuClock, TellsEachDriversWayToLockIt) {
  const auto advice = [](std::string_view source) {
    return find_clock_movement(store_of_clocks({1000, 2000, 1500}, source)).value().advice;
  };
  EXPECT_THAT(advice("Card at 0000:03:00.0 through NVML"),
              HasSubstr("nvidia-smi -i 0000:03:00.0 --lock-gpu-clocks=1500,1500"));
  EXPECT_THAT(
      advice("Card at 0000:03:00.0 through amdgpu"),
      HasSubstr(
          "profile_standard | sudo tee /sys/bus/pci/devices/0000:03:00.0/power_dpm_force_performance_level"));
  EXPECT_THAT(advice("Card at 0000:00:02.0 through i915"),
              HasSubstr("0000:00:02.0/drm/card*/gt_{min,max,boost}_freq_mhz"));
  EXPECT_THAT(advice("Card at 0000:00:02.0 through xe"),
              HasSubstr("0000:00:02.0/tile0/gt0/freq0/{min,max}_freq"));
  EXPECT_THAT(advice("Card at 0000:03;words through amdgpu"), Not(HasSubstr("words")));
  EXPECT_THAT(advice(""), Not(HasSubstr("sudo")));
}

TEST(GpuStateEvents, SurviveOddValues) {
  const Store store = store_of_events(
      {{{.subject = 9, .kind = gpu_state::kAllocationName}, {"Never allocated"}},
       {{.value = UINT64_MAX, .subject = 1, .kind = gpu_state::kAllocation}},
       {{.value = 5, .subject = 1, .kind = gpu_state::kAllocation}},
       {{.subject = 1, .kind = gpu_state::kAllocationName}, {"Second"}},
       {{.value = UINT64_MAX, .subject = UINT32_MAX, .kind = gpu_state::kLargest}, {"Huge"}},
       {{.value = 1, .subject = 2, .kind = gpu_state::kWholeCount}, {"Of a lost buffer"}},
       {{.begin = 77, .value = 3, .subject = 2, .kind = gpu_state::kWholeCount}, {"Own"}},
       {{.begin = 77, .value = UINT64_MAX, .subject = 2, .kind = gpu_state::kRealCount}, {"Not a number"}},
       {{.begin = 77, .subject = 2, .kind = gpu_state::kCountedBuffer}},
       {{.kind = event_kind(EventFamily::kGpuState, 15)}}});
  EXPECT_THAT(names_of(slices(store, category::kAllocation)), ElementsAre("Unnamed memory", "Second"));
  EXPECT_EQ(largest_allocations(store).at(0).bytes, uint64_t{INT64_MAX});
  const Slice buffer = slices(store, "gpu.counters").at(0);
  EXPECT_EQ(store.arguments(buffer.ref).size(), 1U);
  EXPECT_EQ(buffer.argument<int64_t>("Own"), 3);
  EXPECT_THAT(store.warnings(), testing::Contains(HasSubstr("Skipped 1 event")));
}

class Book : public testing::Test, public layer::AllocationBook::Listener {
 protected:
  using Kind = layer::AllocationBook::Kind;

  uint64_t size_of(Kind /*kind*/, uint64_t handle) override { return handle; }
  void memory_named(uint32_t /*number*/, std::string_view name) override { titles.emplace_back(name); }
  void became_large(const layer::AllocationBook::Entry& /*entry*/, uint32_t /*count*/) override {
    ++announced;
  }
  std::vector<std::string> large() const {
    std::vector<std::string> names;
    book.for_each_large([&](const auto& entry, uint32_t /*count*/) { names.push_back(entry.name); });
    return names;
  }

  layer::AllocationBook book{*this};
  std::vector<std::string> titles;
  size_t announced = 0;
};

TEST_F(Book, KeepsTheLargestOfThoseThatLive) {
  book.add_memory(1, 1, 0, 1000);
  for (uint64_t size = 100; size > 0; --size) {
    book.bind(Kind::kBuffer, size, 1);
    book.set_name(Kind::kBuffer, size, concat(size));
  }
  EXPECT_EQ(announced, layer::AllocationBook::kListed);
  book.remove(Kind::kBuffer, 100);
  book.set_name(Kind::kBuffer, 99, "");
  book.set_name(Kind::kBuffer, 98, "Renamed");
  book.set_name(Kind::kMemory, 1, "Own name");
  EXPECT_THAT(titles, ElementsAre("100", "Own name"));
  EXPECT_EQ(large().at(1), "Renamed");
  EXPECT_EQ(large().back(), "84");
}

TEST_F(Book, GivesNoNameToMemoryThatTookAFreedOnesHandle) {
  book.add_memory(1, 1, 0, 1000);
  book.bind(Kind::kImage, 5, 1);
  book.remove(Kind::kMemory, 1);
  book.add_memory(1, 2, 0, 1000);
  book.set_name(Kind::kImage, 5, "Stale");
  EXPECT_THAT(titles, IsEmpty());
  EXPECT_THAT(large(), IsEmpty());
}

}  // namespace
}  // namespace sightline::test
