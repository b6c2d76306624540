// Holds a capture against the scenario's own account of what it did.
#pragma once

#include "layer/rig.h"

namespace sightline::test {

std::vector<Slice> marked(std::vector<Slice> all, std::string_view mark);
std::vector<Slice> submit_calls(const Store& store);
std::vector<Slice> render_passes(const Store& store);
int64_t sum_of(const std::vector<Slice>& all, std::string_view argument);
bool contains(Interval outer, Interval inner);

// Each executed vkCmdDraw is listed once.
void expect_each_draw_once(const Store& store, const ScenarioRun& run);
// Each batch starts after its submit, and each timed pass and command lies within a batch of its queue.
void expect_work_in_order(const Store& store);
// All of the above that the detail shows, every other count, and no loss.
void expect_complete(const Store& store, const ScenarioRun& run, std::string_view detail = "draw");

}  // namespace sightline::test
