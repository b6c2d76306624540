// Does known Vulkan work, checks the results, and prints what it executed as "NAME NUMBER" lines.
#include <cstdio>

#include "base/text.h"
#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

std::string_view given_argument;

std::vector<Scenario> all_scenarios() {
  std::vector<Scenario> all;
  for (const auto group :
       {pass_scenarios, command_scenarios, ray_scenarios, submit_scenarios, label_scenarios, timing_scenarios,
        creation_scenarios, surface_scenarios, process_scenarios, directed_scenarios}) {
    for (const Scenario& scenario : group()) all.push_back(scenario);
  }
  return all;
}

int run(std::string_view name) {
  for (const Scenario& scenario : all_scenarios()) {
    if (name == "--list") {
      std::printf("%-29s%s\n", concat(scenario.name).c_str(), concat(scenario.summary).c_str());
    } else if (name == scenario.name) {
      scenario.run();
      print_ledger();
      return 0;
    }
  }
  if (name == "--list") return 0;
  std::fputs("Usage: sightline-scenarios NAME [ARGUMENT]; --list gives the names.\n", stderr);
  return 2;
}

}  // namespace

std::string_view argument() {
  return given_argument;
}

uint32_t number_argument(uint32_t otherwise) {
  if (given_argument.empty()) return otherwise;
  const auto number = parse_number<uint32_t>(given_argument);
  if (!number) fail(concat("\"", given_argument, "\" is not a whole number"));
  return *number;
}

void draw_frames(Device& device, uint32_t frames) {
  Canvas canvas(device, device.main_queue());
  Commands commands(device, device.main_queue());
  for (uint32_t frame = 0; frame < frames; ++frame) {
    commands.begin();
    canvas.draw_pass(commands, 3);
    commands.run();
  }
  canvas.verify();
}

}  // namespace sightline::harness

int main(int count, char** words) {
  if (count > 2) sightline::harness::given_argument = words[2];
  return sightline::harness::run(count > 1 ? words[1] : "");
}
