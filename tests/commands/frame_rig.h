// Runs the programs with known work in a Frame launch, and looks into what they captured.
#pragma once

#include <map>

#include "base/text.h"
#include "capture/pipelines.wire.h"
#include "layer/rig.h"

namespace sightline::test {

using Texts = std::map<std::string, std::string>;

// Each of a slice's arguments, as text.
inline Texts arguments_of(const Slice& slice) {
  Texts texts;
  for (const auto& [key, value] : slice.store->arguments(slice.ref)) {
    const auto* text = std::get_if<std::string_view>(&value);
    const auto* integer = std::get_if<int64_t>(&value);
    texts.emplace(key, text != nullptr ? std::string(*text) : integer != nullptr ? concat(*integer) : "?");
  }
  return texts;
}

inline testing::Matcher<Texts> includes(const Texts& wanted) {
  return testing::IsSupersetOf(wanted);
}

inline testing::Matcher<Texts> has_no_key(const std::string& prefix) {
  return testing::Each(testing::Key(testing::Not(testing::StartsWith(prefix))));
}

class FrameRig : public PlatformRig {
 protected:
  // Of all frames. Images are off, so that the program's commands are all that the GPU runs.
  Environment frame_launch(const Environment& settings = {}) const {
    return with(
        with(capturing(),
             {{"SIGHTLINE_MODE", "frame"}, {"SIGHTLINE_FRAMES", "0"}, {"SIGHTLINE_IMAGE_MEMORY", "0"}}),
        settings);
  }
  // Of the scene's eighth submit.
  Environment late_frame(const Environment& settings = {}) const {
    return with(frame_launch({{"SIGHTLINE_FRAMES", "1"}, {"SIGHTLINE_SKIP_FRAMES", "7"}}), settings);
  }
  ScenarioRun run_known(const Environment& environment, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), test_program("sightline-known-work"));
    return ScenarioRun(run({std::move(arguments), environment, scratch().path()}));
  }
  Store capture_of(const ScenarioRun& run) const {
    EXPECT_TRUE(ran_cleanly(run));
    return take_capture();
  }
};

}  // namespace sightline::test
