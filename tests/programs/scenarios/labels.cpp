#include <sys/resource.h>

#include "base/text.h"
#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

void nested_labels() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Counters counters(gpu.device);
  gpu.commands.begin();
  gpu.commands.begin_label("outer");
  gpu.commands.begin_label("compute");
  counters.dispatch(gpu.commands);
  gpu.commands.end_label();
  canvas.begin(gpu.commands);
  // The program's text is gone by the time of the submit.
  std::string text = "inner \"quoted\" \\ <b>é</b>\n";
  gpu.commands.begin_label(text.c_str());
  text.assign(text.size(), 'x');
  canvas.draw(gpu.commands, 3);
  gpu.commands.end_label();
  canvas.end(gpu.commands);
  gpu.commands.end_label();
  gpu.commands.run();
  canvas.verify();
  counters.verify();
}

void label_across_submits() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  for (int part = 0; part < 3; ++part) {
    Commands commands = gpu.primary();
    commands.begin();
    if (part == 0) commands.begin_label("across");
    canvas.draw_pass(commands, 2);
    if (part == 2) commands.end_label();
    commands.run();
  }
  canvas.verify();
}

// Programs do these, although some are against the rules and crash some drivers.
void invalid_labels() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  gpu.device.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, canvas.view(), nullptr);
  gpu.commands.begin();
  gpu.commands.end_label();
  gpu.commands.begin_label(nullptr);
  canvas.draw_pass(gpu.commands, 2);
  gpu.commands.end_label();
  gpu.commands.begin_label("never ended");
  gpu.commands.run();
  canvas.verify();
}

void queue_labels() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, "on the queue"};
  HARNESS_FUNCTION(gpu.device, vkQueueBeginDebugUtilsLabelEXT)(gpu.queue.handle, &label);
  note(key::kLabels);
  gpu.draw_frame(canvas, 2);
  gpu.draw_frame(canvas, 2);
  HARNESS_FUNCTION(gpu.device, vkQueueEndDebugUtilsLabelEXT)(gpu.queue.handle);
  canvas.verify();
}

void object_names() {
  Gpu gpu;
  Canvas by_pass(gpu.device, gpu.queue, {PassApi::kRenderPass});
  Canvas by_framebuffer(gpu.device, gpu.queue, {PassApi::kRenderPass2});
  Canvas by_view(gpu.device, gpu.queue);
  Canvas unnamed(gpu.device, gpu.queue);
  gpu.device.set_name(VK_OBJECT_TYPE_QUEUE, gpu.queue.handle, "Main queue");
  gpu.device.set_name(VK_OBJECT_TYPE_COMMAND_BUFFER, gpu.commands.handle(), "Scene");
  gpu.device.set_name(VK_OBJECT_TYPE_RENDER_PASS, by_pass.render_pass(), "Replaced");
  gpu.device.set_name(VK_OBJECT_TYPE_RENDER_PASS, by_pass.render_pass(), "Shadows");
  gpu.device.set_name(VK_OBJECT_TYPE_FRAMEBUFFER, by_framebuffer.framebuffer(), "G-buffer");
  gpu.device.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, by_view.view(), "Bloom");
  gpu.device.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, unnamed.view(), "Removed");
  gpu.device.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, unnamed.view(), "");
  const auto canvases = {&by_pass, &by_framebuffer, &by_view, &unnamed};
  gpu.commands.begin();
  for (Canvas* canvas : canvases) canvas->draw_pass(gpu.commands, 1);
  gpu.commands.run();
  for (Canvas* canvas : canvases) canvas->verify();
}

void endless_labels() {
  Gpu gpu;
  Counters counters(gpu.device);
  const std::string padding(240, '.');
  for (uint32_t frame = number_argument(100); frame > 0; --frame) {
    gpu.commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    for (int i = 0; i < 500; ++i) {
      gpu.commands.begin_label(concat(frame, " ", i, padding).c_str());
      gpu.commands.end_label();
    }
    counters.dispatch(gpu.commands);
    gpu.commands.run();
  }
  counters.verify();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  print_value("peak_memory_kib", usage.ru_maxrss);
}

}  // namespace

std::vector<Scenario> label_scenarios() {
  return {
      {"nested_labels", "Labels in labels, with awkward text", nested_labels},
      {"label_across_submits", "A label that ends two submits later", label_across_submits},
      {"invalid_labels", "A stray end, null names, and no end", invalid_labels},
      {"queue_labels", "A queue's label around two submits", queue_labels},
      {"object_names", "Named, renamed and unnamed objects", object_names},
      {"endless_labels", "[N] frames of 500 labels, no two alike (100)", endless_labels},
  };
}

}  // namespace sightline::harness
