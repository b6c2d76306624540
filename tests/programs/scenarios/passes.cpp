#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

constexpr VkRenderingFlags kSecondaries = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
constexpr VkRenderingFlags kSuspending = VK_RENDERING_SUSPENDING_BIT;
constexpr VkRenderingFlags kResuming = VK_RENDERING_RESUMING_BIT;

void draw_subpasses(Gpu& gpu, const CanvasSetup& setup, uint32_t draws) {
  Canvas canvas(gpu.device, gpu.queue, setup);
  for (int frame = 0; frame < 3; ++frame) {
    gpu.commands.begin();
    for (int pass = 0; pass < 2; ++pass) {
      canvas.begin(gpu.commands);
      for (uint32_t subpass = 0; subpass < setup.view_masks.size(); ++subpass) {
        if (subpass > 0) canvas.next_subpass(gpu.commands);
        gpu.commands.begin_label("subpass");
        canvas.draw(gpu.commands, draws, subpass);
        gpu.commands.end_label();
      }
      canvas.end(gpu.commands);
    }
    gpu.commands.run();
  }
  canvas.verify();
}

template <PassApi api>
void plain_passes() {
  Gpu gpu;
  draw_subpasses(gpu, {api}, 5);
}

void subpasses() {
  Gpu gpu;
  draw_subpasses(gpu, {PassApi::kRenderPass, {0, 0, 0}}, 4);
  draw_subpasses(gpu, {PassApi::kRenderPass2, {0, 0, 0}}, 4);
}

// Timestamps of one, two and three queries, enough of them to reach the end of a pool out of step.
void multiview() {
  Gpu gpu;
  draw_subpasses(gpu, {PassApi::kRenderPass, {0b101, 0b111, 0b010}}, 7);
  draw_subpasses(gpu, {PassApi::kRenderPass2, {0b001, 0b101}}, 7);
  draw_subpasses(gpu, {PassApi::kDynamic, {0b101}}, 71);
  draw_subpasses(gpu, {PassApi::kDynamic, {0b111}}, 201);
}

void draw_piece(Canvas& canvas, Commands& commands, VkRenderingFlags flags) {
  canvas.begin(commands, flags);
  canvas.draw(commands, 3);
  canvas.end(commands);
}

template <bool with_submit2>
void suspend_and_resume() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Counters counters(gpu.device);
  gpu.commands.begin();
  for (const VkRenderingFlags flags : {kSuspending, kSuspending | kResuming, kResuming}) {
    draw_piece(canvas, gpu.commands, flags);
  }
  gpu.commands.run();

  Commands first = gpu.primary();
  Commands empty = gpu.primary();
  Commands middle = gpu.primary();
  Commands last = gpu.primary();
  for (Commands* commands : {&first, &empty, &middle, &last}) commands->begin();
  counters.dispatch(first);
  draw_piece(canvas, first, kSuspending);
  draw_piece(canvas, middle, kSuspending | kResuming);
  draw_piece(canvas, last, kResuming);
  counters.dispatch(last);
  for (Commands* commands : {&first, &empty, &middle, &last}) commands->end();
  gpu.run({{{&first, &middle, &last}}});
  const std::vector<Batch> again{{{&first, &empty, &middle, &last}}};
  if constexpr (with_submit2) {
    submit2(gpu.queue, again, gpu.fence);
  } else {
    submit(gpu.queue, again, gpu.fence);
  }
  gpu.device.wait(gpu.fence);
  canvas.verify();
  counters.verify();
}

void suspend_in_secondaries() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  const VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  Commands first = gpu.secondary();
  Commands last = gpu.secondary();
  first.begin(0, &nothing);
  draw_piece(canvas, first, kSuspending);
  first.end();
  last.begin(0, &nothing);
  draw_piece(canvas, last, kResuming);
  last.end();
  gpu.commands.begin();
  gpu.commands.execute(first);
  gpu.commands.execute(last);
  gpu.commands.run();
  canvas.verify();
}

void labels_around_suspension() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Commands first = gpu.primary();
  Commands between = gpu.primary();
  Commands last = gpu.primary();
  for (Commands* commands : {&first, &between, &last}) commands->begin();
  first.begin_label("first half");
  draw_piece(canvas, first, kSuspending);
  first.end_label();
  between.begin_label("in the gap");
  between.end_label();
  last.begin_label("second half");
  draw_piece(canvas, last, kResuming);
  last.end_label();
  for (Commands* commands : {&first, &between, &last}) commands->end();
  gpu.run({{{&first, &between, &last}}});
  canvas.verify();
}

void invalid_barrier_in_gap() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  gpu.commands.begin();
  draw_piece(canvas, gpu.commands, kSuspending);
  gpu.commands.barrier();
  draw_piece(canvas, gpu.commands, kResuming);
  gpu.commands.run();
}

void draw_with_secondaries(Gpu& gpu, const CanvasSetup& setup) {
  Canvas canvas(gpu.device, gpu.queue, setup);
  std::vector secondaries{gpu.secondary(), gpu.secondary()};
  for (Commands& secondary : secondaries) {
    canvas.begin_secondary(secondary);
    secondary.begin_label("secondary");
    canvas.draw(secondary, 4);
    secondary.end_label();
    secondary.end();
  }
  gpu.commands.begin();
  gpu.commands.begin_label("around the pass");
  canvas.begin(gpu.commands, kSecondaries);
  for (const Commands& secondary : secondaries) gpu.commands.execute(secondary);
  if (setup.view_masks.size() > 1) {
    canvas.next_subpass(gpu.commands);
    canvas.draw(gpu.commands, 2, 1);
  }
  canvas.end(gpu.commands);
  gpu.commands.end_label();
  gpu.commands.run();
  gpu.run({{{&gpu.commands}}});
  for (Commands& secondary : secondaries) secondary.free();
  canvas.verify();
}

void secondaries() {
  Gpu gpu;
  draw_with_secondaries(gpu, {PassApi::kRenderPass, {0, 0}});
  draw_with_secondaries(gpu, {PassApi::kRenderPass2, {0b101, 0b011}});
  draw_with_secondaries(gpu, {PassApi::kDynamic});
  draw_with_secondaries(gpu, {PassApi::kDynamic, {0b101}});

  Counters counters(gpu.device);
  Commands outside = gpu.secondary();
  const VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  outside.begin(0, &nothing);
  counters.dispatch(outside);
  outside.end();
  gpu.commands.begin();
  counters.dispatch(gpu.commands);
  gpu.commands.execute(outside);
  counters.dispatch(gpu.commands);
  gpu.commands.run();
  counters.verify();
}

void label_across_subpasses() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue, {PassApi::kRenderPass, {0, 0}});
  Commands secondary = gpu.secondary();
  canvas.begin_secondary(secondary, 0, 1);
  canvas.draw(secondary, 3, 1);
  secondary.end();
  gpu.commands.begin();
  canvas.begin(gpu.commands);
  gpu.commands.begin_label("from an inline subpass to past the pass");
  canvas.draw(gpu.commands, 2);
  canvas.next_subpass(gpu.commands, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
  gpu.commands.execute(secondary);
  canvas.end(gpu.commands);
  gpu.commands.end_label();
  gpu.commands.run();
  canvas.verify();
}

void simultaneous_secondary() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue, {PassApi::kRenderPass});
  Commands secondary = gpu.secondary();
  canvas.begin_secondary(secondary, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
  canvas.draw(secondary, 3);
  // Its queries could not be reset between two executions in one pass.
  secondary.expect_untimed();
  secondary.end();
  gpu.commands.begin();
  canvas.begin(gpu.commands, kSecondaries);
  gpu.commands.execute(secondary);
  gpu.commands.execute(secondary);
  canvas.end(gpu.commands);
  canvas.draw_pass(gpu.commands, 2);
  gpu.commands.run();
  secondary.free();
  canvas.verify();
}

void shared_secondary() {
  Gpu gpu;
  Counters counters(gpu.device);
  Commands secondary = gpu.secondary();
  const VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  secondary.begin(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &nothing);
  counters.dispatch(secondary);
  secondary.end();
  Commands once = gpu.primary();
  once.begin();
  once.execute(secondary);
  once.end();
  gpu.run({{{&once}}});
  secondary.allow_untimed();
  gpu.commands.begin();
  gpu.commands.execute(secondary);
  gpu.commands.execute(secondary);
  gpu.commands.end();
  gpu.run({{{&once, &gpu.commands}}});
  counters.verify();
}

void many_draws() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  gpu.draw_frame(canvas, number_argument(200'000));
  canvas.verify();
}

}  // namespace

std::vector<Scenario> pass_scenarios() {
  return {
      {"render_pass", "Passes begun with vkCmdBeginRenderPass", plain_passes<PassApi::kRenderPass>},
      {"render_pass2", "Passes begun with vkCmdBeginRenderPass2", plain_passes<PassApi::kRenderPass2>},
      {"dynamic_rendering", "Passes begun with vkCmdBeginRendering", plain_passes<PassApi::kDynamic>},
      {"subpasses", "Three subpasses, in both versions", subpasses},
      {"multiview", "View masks that differ by subpass, in all three kinds of pass", multiview},
      {"suspend_and_resume", "One pass in three pieces, in one buffer and in three",
       suspend_and_resume<false>},
      {"suspend_with_submit2", "The same through vkQueueSubmit2", suspend_and_resume<true>},
      {"suspend_in_secondaries", "One pass across two secondary buffers", suspend_in_secondaries},
      {"labels_around_suspension", "Labels that begin and end in the gap", labels_around_suspension},
      {"invalid_barrier_in_gap", "Breaks the rules, to show that checks notice", invalid_barrier_in_gap},
      {"secondaries", "Secondary buffers in passes, with multiview, and outside passes", secondaries},
      {"label_across_subpasses", "A label across a subpass of secondaries", label_across_subpasses},
      {"simultaneous_secondary", "One secondary twice in a pass, then freed", simultaneous_secondary},
      {"shared_secondary", "One secondary outside passes, in two primaries and twice in one",
       shared_secondary},
      {"many_draws", "[N] draws in one pass (200,000)", many_draws},
  };
}

}  // namespace sightline::harness
