// What reaches the display.
#include <vulkan/vulkan_core.h>

#include <cstring>
#include <set>

#include "base/text.h"
#include "hud/window_rig.h"

namespace sightline::test {
namespace {

class HudDrawing : public WindowRig {
 protected:
  bool becomes_all_blue_but(size_t white_pixels) {
    return wait_until([&] {
      const Screen now = screen();
      return now.count(0xFFFFFF) == white_pixels && now.count(kBlue) == size_t{500} * 500 - white_pixels;
    });
  }

  // The colours are those of the panel, full text and the program's blue.
  void expect_pixels(VkFormat format, VkColorSpaceKHR space, const Environment& environment,
                     const std::array<uint64_t, 3>& colors) {
    SCOPED_TRACE(concat("format ", static_cast<int>(format), ", space ", static_cast<int>(space)));
    start_window(concat("usage=3 format=", static_cast<int>(format), " space=", static_cast<int>(space)),
                 environment);
    order('d');
    finish();
    const std::string dump = contents_of(scratch().file("dump"));
    const size_t bytes = format == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
    const auto pixel = [&](size_t x, size_t y) {
      uint64_t value = 0;
      std::memcpy(&value, &dump.at((y * 500 + x) * bytes), bytes);
      return value;
    };
    const auto [panel, text, blue] = colors;
    EXPECT_EQ(pixel(5, 5), panel) << std::hex << pixel(5, 5);
    EXPECT_EQ(pixel(2, 2), blue) << std::hex << pixel(2, 2);
    EXPECT_EQ(pixel(400, 20), blue);
    std::set<uint64_t> first_line;
    for (size_t i = 0; i < size_t{13} * 250; ++i) first_line.insert(pixel(9 + i % 250, 7 + i / 250));
    EXPECT_TRUE(first_line.contains(text)) << std::hex << *first_line.rbegin();
  }
};

TEST_P(HudDrawing, EachModeShowsTheProgramsFigures) {
  start_window("", watched());
  EXPECT_TRUE(
      shows("^llvmpipe.*\nVulkan 1.3 500 500\n[0-9.]+ FPS [0-9.]+ ms max [0-9.]+ ms\n"
            "CPU busy [0-9.]+ ms\nGPU busy [0-9.]+ ms\n.*Draws 3\n3 to 3\nGPU memory [0-9.]+ MiB\n.*"
            "Dearest passes GPU per frame\n.*Ctrl.Shift.T trace"));
  configure("SIGHTLINE_HUD_METRICS", "submits,pipelines");
  EXPECT_TRUE(shows("Submits 1\n1 to 1\nPipeline compiles 0\n0 to 0\nDearest"));
  configure("SIGHTLINE_HUD", "compact");
  EXPECT_TRUE(shows(
      "^[0-9.]+ FPS [0-9.]+ ms\nCPU [0-9.]+ ms\nGPU [0-9.]+ ms\nVerdict (Idle|Mixed|[A-Za-z]+.bound)\n$"));
  configure("SIGHTLINE_HUD", "fps");
  EXPECT_TRUE(shows("^[0-9.]+ FPS\n$"));
  configure("SIGHTLINE_HUD", "hidden");
  EXPECT_TRUE(becomes_all_blue_but(0));
  finish();
}

TEST_P(HudDrawing, GrowsWithTheWindow) {
  start_window("width=1280 height=1080 rest_us=50000", watched());
  EXPECT_TRUE(shows("Vulkan 1.3 1280 1080\n", 1280, 1080));
  finish();
}

TEST_P(HudDrawing, HasItsColoursInTheDriversFormats) {
  for (const VkFormat format : {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB}) {
    expect_pixels(format, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, watched(), {0xFF1B1D22, 0xFFDFE2E7, 0xFF0000FF});
  }
}

// The values were worked out apart from the layer, from 0x1b1d22 and 0xdfe2e7 with white at 203 nits.
TEST_P(HudDrawing, HasItsColoursInDeepAndHdrFormats) {
  constexpr VkColorSpaceKHR kSrgb = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
  const Environment environment = shimmed(watched());
  expect_pixels(VK_FORMAT_R8G8B8A8_SRGB, kSrgb, environment, {0xFF221D1B, 0xFFE7E2DF, 0xFFFF0000});
  expect_pixels(VK_FORMAT_A2R10G10B10_UNORM_PACK32, kSrgb, environment, {0xC6C1D088, 0xF7FE2F9F, 0xC00003FF});
  // Debian's driver lacks VK_EXT_swapchain_colorspace.
  if (platform() == Platform::kSystem) return;
  expect_pixels(VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_HDR10_ST2084_EXT, environment,
                {0xCDE338CB, 0xE3A8D633, 0xFFF00000});
  expect_pixels(VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT, environment,
                {0x3C00293227FB271F, 0x3C00400E3FB83F7D, 0x3C003C0000000000});
}

TEST_P(HudDrawing, GivesBackWhatItCoveredToAProgramThatRedrawsOnlyAPart) {
  start_window("keeps=1 regions=1", shimmed(watched()));
  EXPECT_TRUE(shows("Draws 3\n"));
  order('p');
  EXPECT_EQ(screen().at(5, 5), kPanelColor);
  EXPECT_EQ(screen().count(0xFFFFFF), 0U);
  configure("SIGHTLINE_HUD", "fps");
  EXPECT_TRUE(wait_until([&] { return screen().at(25, 60) == 0xFFFFFF && screen().at(200, 200) == kBlue; }));
  configure("SIGHTLINE_HUD", "hidden");
  EXPECT_TRUE(becomes_all_blue_but(70 * 40));
  order('p');
  EXPECT_TRUE(becomes_all_blue_but(70 * 40));
  const std::vector<int64_t> regions = finish().series("shim_changed_regions");
  EXPECT_EQ(regions.at(0), 2);
  EXPECT_EQ(regions.back(), 1);
}

TEST_P(HudDrawing, TwoWindowsInOnePresentHaveTheirOwnFigures) {
  start_window("windows=2 uneven=1", shimmed(watched()));
  EXPECT_TRUE(shows("Draws 3\n3 to 3\n"));
  EXPECT_TRUE(shows("Draws 6\n6 to 6\n", 500, 500, 500));
  const ScenarioRun run = finish();
  EXPECT_THAT(run.series("shim_presented_swapchains"), testing::Contains(2));
  EXPECT_EQ(run.total("shim_signalling_submits"), 2 * run.total("frames"));
  EXPECT_EQ(run.total("shim_semaphores_reused_early"), 0U);
}

TEST_P(HudDrawing, IsDrawnFromAQueueWithoutGraphics) {
  start_window("family=1", shimmed(watched(), {{"SHIM_QUEUES", "1"}}));
  EXPECT_TRUE(shows("Draws 3\n"));
  finish();
}

TEST_P(HudDrawing, IsDrawnIntoImagesWhoseMemoryComesLate) {
  if (platform() == Platform::kSystem) GTEST_SKIP() << "It needs VK_EXT_swapchain_maintenance1.";
  start_window("flags=8", watched());
  EXPECT_TRUE(shows("Draws 3\n"));
  finish();
}

ON_PLATFORMS(HudDrawing, lavapipe_platforms());

using HudHeading = WindowRig;

TEST_P(HudHeading, NamesOpenGlThroughZink) {
  start({"glmark2", "-s", "500x500", "-b", "clear:duration=600"},
        with(idle(), {{"DISPLAY", display()}, {"MESA_LOADER_DRIVER_OVERRIDE", "zink"}}));
  EXPECT_TRUE(shows("OpenGL through Zink 500 500\n"));
}

ON_PLATFORMS(HudHeading, std::vector{Platform::kSystem});

}  // namespace
}  // namespace sightline::test
