// Frames of four labelled passes, of which one can be slowed.
#include <cstdio>

#include "base/text.h"
#include "harness/canvas.h"
#include "harness/counters.h"

namespace sightline::harness {
namespace {

constexpr uint32_t kUsualEffort = 20;

void draw_labelled_frames(uint32_t frames, uint32_t lighting_percent) {
  const Instance instance;
  Device device(instance);
  Canvas canvas(device, device.main_queue());
  Counters counters(device);
  Commands commands(device, device.main_queue());
  // Lavapipe cuts a long shader short, so more work takes more dispatches.
  const auto compute = [&](const char* label, uint32_t percent) {
    commands.begin_label(label);
    for (uint32_t left = kUsualEffort * percent / 50; left > 0; left -= std::min(left, kUsualEffort))
      counters.dispatch(commands, std::min(left, kUsualEffort));
    commands.end_label();
  };
  for (uint32_t frame = 0; frame < frames; ++frame) {
    commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    commands.begin_label("Scene");
    compute("Culling", 100);
    commands.begin_label("Geometry");
    canvas.draw_pass(commands, 3);
    commands.end_label();
    compute("Lighting", lighting_percent);
    commands.end_label();
    compute("Bloom", 100);
    commands.run();
  }
  counters.verify();
}

}  // namespace
}  // namespace sightline::harness

int main(int count, char** words) {
  const auto number = [&](int place) {
    return count == 3 ? sightline::parse_number<uint32_t>(words[place]) : std::nullopt;
  };
  if (!number(1) || !number(2)) {
    std::fputs("Usage: labelled-passes FRAMES PERCENT, where PERCENT scales the work of \"Lighting\".\n",
               stderr);
    return 2;
  }
  sightline::harness::draw_labelled_frames(*number(1), *number(2));
  return 0;
}
