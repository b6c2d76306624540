// Runs the program that draws scenes.h, in a Frame launch.
#pragma once

#include "base/text.h"
#include "layer/rig.h"

namespace sightline::test {

class ScenesRig : public PlatformRig {
 protected:
  // Captures that one frame into output().
  Environment capturing_frame(uint32_t frame, const Environment& settings = {}) const {
    const Environment launch{{"SIGHTLINE_MODE", "frame"}, {"SIGHTLINE_SKIP_FRAMES", concat(frame - 1)}};
    return validated(with(with(capturing(), launch), settings));
  }

  // `arguments` are those of program/main.cpp, with spaces between.
  ScenarioRun draw(std::string_view arguments, const Environment& environment) const {
    std::vector<std::string> command{test_program("sightline-scenes")};
    for (const std::string_view word : split(arguments, ' ')) command.emplace_back(word);
    ScenarioRun ended(run({command, environment, scratch().path()}));
    EXPECT_TRUE(ran_cleanly(ended));
    return ended;
  }
};

}  // namespace sightline::test
