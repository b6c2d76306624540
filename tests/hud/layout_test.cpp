// The HUD's figures and layout, from made-up frames.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "layer/hud/hud.h"

namespace sightline::layer::hud {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string text_of(const Picture& picture) {
  std::string text;
  Quad last{};
  for (const Quad& quad : picture.planes.back()) {
    if (quad.glyph == 0) continue;
    if (!text.empty() && (quad.y != last.y || quad.x != last.x + last.width))
      text += quad.y != last.y ? '\n' : ' ';
    text += static_cast<char>(quad.glyph + kFirstGlyph);
    last = quad;
  }
  return text;
}

void feed(Hud& hud, const wire::Metrics& metrics) {
  hud.update(metrics);
  hud.update({});
}

wire::Metrics frames_of(size_t count, double ms, uint32_t window = 1) {
  return {.frames = std::vector(count, wire::FrameMetrics{.device = 1, .window = window, .frame_ms = ms})};
}

class HudLayout : public testing::Test {
 protected:
  std::string text() const { return text_of(*window->picture()); }

  Hud hud{Options{}};
  std::shared_ptr<HudWindow> window = hud.open_window({1, 1, "GPU", "Vulkan 1.3", {1920, 1080}});
};

TEST_F(HudLayout, WhatWasNotMeasuredIsNeverZero) {
  EXPECT_THAT(text(), HasSubstr("n/a FPS n/a\nCPU busy n/a\nGPU busy n/a\n"));
  feed(hud, frames_of(10, 20));
  EXPECT_THAT(text(), HasSubstr("50.0 FPS 20.00 ms max 20.00 ms\nCPU busy n/a\nGPU busy n/a\n"));
  EXPECT_THAT(text(), HasSubstr("Draws n/a\nGPU memory n/a\nDearest passes n/a"));
}

TEST_F(HudLayout, TheRateIsFramesOverTimeAndAHitchStaysInView) {
  feed(hud, frames_of(300, 1));
  feed(hud, frames_of(1, 100));
  EXPECT_THAT(text(), HasSubstr("752.5 FPS 1.33 ms max 100.0 ms"));
  feed(hud, frames_of(3000, 1));
  EXPECT_THAT(text(), HasSubstr("1000 FPS 1.00 ms max 100.0 ms"));
  const auto& marks = window->picture()->planes.back();
  EXPECT_EQ(std::count_if(marks.begin(), marks.end(),
                          [](const Quad& quad) { return quad.ink == static_cast<uint16_t>(Ink::kProblem); }),
            1);
}

TEST_F(HudLayout, PassesAreTheDevicesDearestPerFrame) {
  wire::Metrics metrics = frames_of(10, 60);
  // Shadows run twice a frame, and those of an eleventh frame have already finished.
  metrics.passes = {{"Sky", 10, 1, 1},
                    {"Shadows", 22, 44, 1},
                    {"Rare", 2, 15, 1},
                    {"Main", 10, 30, 1},
                    {"Elsewhere", 10, 900, 2}};
  feed(hud, metrics);
  EXPECT_THAT(text(), testing::EndsWith("GPU per frame\nShadows 4.00 ms\nMain 3.00 ms\nRare 1.50 ms"));
}

TEST_F(HudLayout, ANewSwapchainGoesOnWithItsWindowsFigures) {
  feed(hud, frames_of(10, 20));
  feed(hud, frames_of(10, 40, 2));
  EXPECT_THAT(text_of(*hud.open_window({1, 1, "GPU", "", {800, 600}})->picture()), HasSubstr("50.0 FPS"));
  EXPECT_THAT(text_of(*hud.open_window({1, 2, "GPU", "", {800, 600}})->picture()), HasSubstr("25.0 FPS"));
}

TEST_F(HudLayout, GivesWayInSmallWindows) {
  const auto picture_in = [&](Size size) { return hud.open_window({1, 1, "GPU", "", size})->picture(); };
  EXPECT_THAT(text_of(*picture_in({500, 500})), HasSubstr("Dearest"));
  EXPECT_EQ(text_of(*picture_in({320, 240})), "n/a FPS n/a\nCPU n/a\nGPU n/a\nVerdict n/a");
  EXPECT_EQ(text_of(*picture_in({2000, 100})), "n/a FPS");
  EXPECT_EQ(picture_in({64, 64}), nullptr);
}

// The shader trusts all this.
TEST_F(HudLayout, TheFullestPictureStaysInItsPlaceWithoutOverlaps) {
  const std::string wordy =
      "A name that goes on " + std::string(200, 'W') +
      " and on and on, with more words than any panel has room for, in all of its lines together";
  wire::Metrics metrics{
      .passes = {{wordy, 1, 1e9, 1}, {wordy + "2", 1, 1, 1}, {wordy + "3", 1, 1, 1}, {"4", 1, 1, 1}}};
  for (uint32_t i = 0; i < 400; ++i) {
    metrics.frames.push_back(
        {i, 1, 1, 0, 50.0 + i * i * i, 1e7 * i, 1e-3 * i, i * 10'000'000, i, i, i, 1, 1e6 * i});
  }
  feed(hud, metrics);
  hud.set_status({HudStatus::Tone::kError, wordy});
  for (const uint32_t side : {120, 240, 320, 480, 700, 1000, 1400, 2000, 3000}) {
    const Size size{std::max(side, side == 240 ? 320U : 0U), side};
    const auto picture = hud.open_window({1, 1, wordy, "Direct3D through vkd3d", size})->picture();
    const Size most = Place(size).most;
    ASSERT_EQ(picture->size.joined(most), most) << side;
    size_t quads = 0;
    for (const std::vector<Quad>& plane : picture->planes) {
      std::vector<bool> painted(size_t{most.width} * most.height);
      size_t overlaps = 0;
      for (const Quad& quad : plane) {
        ASSERT_TRUE(uint32_t{quad.x} + quad.width <= picture->size.width &&
                    uint32_t{quad.y} + quad.height <= picture->size.height)
            << side;
        for (int i = 0; i < quad.width * quad.height; ++i) {
          auto pixel = painted[(quad.y + i / quad.width) * most.width + quad.x + i % quad.width];
          overlaps += pixel ? 1 : 0;
          pixel = true;
        }
      }
      EXPECT_EQ(overlaps, 0U) << side;
      quads += plane.size();
    }
    EXPECT_LE(quads, kMostQuads) << side;
  }
}

TEST(HudText, LongPathsKeepTheirFileName) {
  EXPECT_THAT(wrap(to_glyphs("Saved /home/someone/captures/of/a/game.sltrace"), 20, 3),
              ElementsAre("Saved", to_glyphs("…/of/a/game.sltrace")));
  EXPECT_THAT(wrap("one two three four five", 9, 2), ElementsAre("one two", to_glyphs("…our five")));
}

TEST(HudText, AClauseIsKeptTogether) {
  EXPECT_THAT(wrap("T trace, R last 10 s", 16, 3), ElementsAre("T trace,", "R last 10 s"));
}

TEST(HudText, WhatTheFontLacksIsOneQuestionMark) {
  EXPECT_EQ(to_glyphs("é\n影\xFF!"), "\xE9" + std::string(3, '?') + "!");
}

}  // namespace
}  // namespace sightline::layer::hud
