// Runs the real `sightline` in a scratch directory.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "support/child.h"
#include "support/slices.h"
#include "support/virtual_display.h"

namespace sightline::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

// Ten video frames through two compute filters, with no window.
constexpr std::string_view kFfmpeg =
    "ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 -filter_hw_device vk -f lavfi "
    "-i testsrc2=size=320x240:rate=30 -frames:v 10 "
    "-vf format=yuv420p,hwupload,scale_vulkan=w=160:h=120,hflip_vulkan,hwdownload,format=yuv420p -f null -";

class CommandLine : public testing::Test {
 protected:
  // Lines are split as a shell would, but nothing is expanded.
  Command command(std::string_view line) const;
  Command sightline_command(std::string_view line) const;
  Outcome sightline(std::string_view line) const { return run(sightline_command(line)); }
  // Fails the test unless the command succeeds.
  Json json_of(std::string_view line) const;
  Store capture(std::string_view name) const { return open_capture(scratch.file(name)); }
  // Waits until `sightline list` shows that many programs with a device.
  Json wait_for_targets(size_t count) const;

  ScratchDirectory scratch;
  Environment environment = clean_environment(scratch);
};

class CommandLineWithDisplay : public CommandLine {
 protected:
  CommandLineWithDisplay() { environment["DISPLAY"] = display.name(); }

  VirtualDisplay display{640, 640};
};

// vkcube under `sightline run`.
class LaunchedCube : public CommandLineWithDisplay {
 protected:
  void start(std::string_view options);
  void wait_for_capture_to_hold_a_frame() const;
  Words captures() const { return files_ending(scratch.file("shots"), ".sltrace"); }

  std::optional<Child> launcher;
  int pid = 0;
};

// The names of a Chrome JSON file's slices of one category.
Words chrome_slices(const std::string& path, std::string_view category);
// The numbers of the frames that the capture holds whole.
std::vector<uint64_t> whole_frames(const Store& store);

}  // namespace sightline::test
