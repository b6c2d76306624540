#include "layer/expectations.h"

#include "harness/ledger.h"

namespace sightline::test {
namespace {

namespace key = harness::key;

std::map<std::string, size_t> executed_commands(const ScenarioRun& run) {
  std::map<std::string, size_t> counts;
  for (const auto& [name, count] : run.values) {
    if (name.starts_with("vkCmd")) counts[name] += count;
  }
  return counts;
}

void expect_commands(const Store& store, const ScenarioRun& run, bool has_barriers) {
  std::vector<Slice> commands = slices(store, category::kCommand);
  // Scenarios keep no account of them.
  if (has_barriers)
    std::erase_if(commands,
                  [](const Slice& command) { return command.name.starts_with("vkCmdPipelineBarrier"); });
  EXPECT_EQ(count_by_name(commands), executed_commands(run));
  expect_each_draw_once(store, run);
  const std::vector<Slice> untimed = marked(commands, "untimed");
  EXPECT_GE(untimed.size(), run.total(key::kMustBeUntimed));
  EXPECT_LE(untimed.size(), run.total(key::kMayBeUntimed)) << testing::PrintToString(count_by_name(untimed));
  EXPECT_LE(marked(commands, "coarse").size(), run.total(key::kMayBeUntimed));
  for (const Slice& command : untimed) ASSERT_EQ(command.time.end, command.time.start);
}

}  // namespace

std::vector<Slice> marked(std::vector<Slice> all, std::string_view mark) {
  std::erase_if(all, [&](const Slice& slice) { return !slice.is_marked(mark); });
  return all;
}

std::vector<Slice> submit_calls(const Store& store) {
  std::vector<Slice> calls = slices(store, category::kApi);
  std::erase_if(calls, [](const Slice& call) { return !call.name.starts_with("vkQueueSubmit"); });
  return calls;
}

std::vector<Slice> render_passes(const Store& store) {
  std::vector<Slice> passes = slices(store, category::kPass);
  std::erase_if(passes, [](const Slice& pass) { return !pass.argument<int64_t>("width"); });
  return passes;
}

int64_t sum_of(const std::vector<Slice>& all, std::string_view argument) {
  int64_t sum = 0;
  for (const Slice& slice : all) sum += slice.argument<int64_t>(argument).value_or(0);
  return sum;
}

bool contains(Interval outer, Interval inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

void expect_each_draw_once(const Store& store, const ScenarioRun& run) {
  const std::vector<Slice> draws = slices(store, category::kCommand, "vkCmdDraw");
  EXPECT_EQ(draws.size(), run.total("vkCmdDraw"));
  uint64_t fingerprint = 0;
  for (const Slice& draw : draws) {
    fingerprint += harness::draw_fingerprint(draw.argument<int64_t>("firstVertex").value_or(-1));
  }
  EXPECT_EQ(fingerprint, run.total(key::kDrawFingerprint)) << "The draws listed are not those executed.";
}

void expect_work_in_order(const Store& store) {
  for (const Slice& batch : slices(store, category::kBatch)) {
    std::vector<Flow> flows;
    for (const Flow& flow : store.flows_to(batch.ref)) {
      if (store.name(flow.from).category != category::kBatch) flows.push_back(flow);
    }
    ASSERT_EQ(flows.size(), 1U) << "A batch has no submit.";
    ASSERT_THAT(std::string(store.name(flows[0].from).text), testing::StartsWith("vkQueueSubmit"));
    ASSERT_LE(store.time(flows[0].from).start, batch.time.start);
  }
  for (const std::string_view kind : {category::kPass, category::kCommand}) {
    for (const Slice& work : slices(store, kind)) {
      if (work.is_marked("untimed")) continue;
      const auto batch = store.batch_of(work.ref);
      ASSERT_TRUE(batch && contains(store.time(*batch), work.time)) << work.name << " is outside its batch.";
    }
  }
}

void expect_complete(const Store& store, const ScenarioRun& run, std::string_view detail) {
  ASSERT_GT(run.total(key::kSubmits), 0U) << "The scenario gave no account of its work.";
  EXPECT_EQ(store.lost_events(), 0U);
  EXPECT_EQ(submit_calls(store).size(), run.total(key::kSubmits));
  EXPECT_EQ(slices(store, category::kBatch).size(), run.total(key::kBatches));
  EXPECT_EQ(slices(store, category::kLabel).size(), run.total(key::kLabels));
  EXPECT_EQ(render_passes(store).size(), run.total(key::kRenderPasses));

  int64_t draws = 0;
  for (const auto& [name, count] : executed_commands(run)) {
    draws += name.starts_with("vkCmdDraw") ? static_cast<int64_t>(count) : 0;
  }
  EXPECT_EQ(sum_of(slices(store, category::kBatch), "draws"), draws);
  EXPECT_EQ(sum_of(render_passes(store), "draws"), draws);
  if (detail != "pass") {
    expect_commands(store, run, detail == "frame");
  } else {
    EXPECT_EQ(slices(store, category::kCommand).size(), 0U);
  }
  expect_work_in_order(store);
}

}  // namespace sightline::test
