#include <set>

#include "base/text.h"
#include "hud/program/window.h"
#include "hud/window_rig.h"
#include "inspect/images/captured_images.h"
#include "inspect/images/thumbnails.h"

namespace sightline::test {
namespace {

// The program fills its window with blue, and draws a white patch on demand.
testing::AssertionResult is_blue(const Rgba8Image& picture, VkRect2D patch = {}, int tolerance = 0,
                                 int blur = 0) {
  const auto is_within = [&](int x, int y, int margin) {
    return x >= patch.offset.x - margin &&
           x < patch.offset.x + static_cast<int>(patch.extent.width) + margin &&
           y >= patch.offset.y - margin &&
           y < patch.offset.y + static_cast<int>(patch.extent.height) + margin;
  };
  if (picture.bytes.empty()) return testing::AssertionFailure() << "It has no pixels.";
  for (size_t i = 0; i < picture.bytes.size(); i += 4) {
    const auto x = static_cast<int>(i / 4 % picture.width);
    const auto y = static_cast<int>(i / 4 / picture.width);
    if (is_within(x, y, blur) != is_within(x, y, -blur)) continue;
    const int white = is_within(x, y, 0) ? 255 : 0;
    const uint8_t* pixel = &picture.bytes[i];
    if (std::max({std::abs(pixel[0] - white), std::abs(pixel[1] - white), 255 - pixel[2]}) > tolerance) {
      return testing::AssertionFailure() << "At " << x << ", " << y << " it is " << int{pixel[0]} << " "
                                         << int{pixel[1]} << " " << int{pixel[2]};
    }
  }
  return testing::AssertionSuccess();
}

std::vector<CapturedImage> presented_images(const Store& store) {
  std::vector<CapturedImage> images = list_images(store);
  std::erase_if(images, [](const CapturedImage& image) { return image.role != ImageRole::kPresented; });
  return images;
}

Rgba8Image picture_of(const CapturedImage& image) {
  const Result<Pixels> pixels = decode_image(image);
  EXPECT_TRUE(pixels) << pixels.error().message;
  return pixels ? pixels->to_rgba8(pixels->default_mapping()) : Rgba8Image{};
}

Rgba8Image picture_of(const Thumbnail& thumbnail) {
  Result<Rgba8Image> picture = decode_thumbnail(thumbnail);
  return picture ? std::move(*picture) : Rgba8Image{};
}

constexpr VkRect2D kWhitePatch{harness::kPatch.offset, harness::kPatch.extent};
constexpr int kJpegTolerance = 64;

class Windowed : public WindowRig {
 protected:
  Environment launched(const char* mode, const Environment& settings = {}) {
    return watched(with({{"SIGHTLINE_MODE", mode}, {"SIGHTLINE_OUTPUT", output()}}, settings));
  }
  // Through the command line, which returns when the capture is saved.
  Store capture_now(const char* mode, const char* frames) {
    const Outcome asked = run({{product_program("sightline"), "capture", concat(program().pid()), "--mode",
                                mode, "--frames", frames, "-o", output()},
                               bare(),
                               scratch().path()});
    EXPECT_EQ(asked.status, 0) << asked;
    return take_capture();
  }
};
ON_PLATFORMS(Windowed, lavapipe_platforms());

TEST_P(Windowed, AFrameHasItsPresentedImageWithoutTheHudAfterItsAttachments) {
  start_window("width=400 height=300", watched({{"SIGHTLINE_MODE", "frame"}}));
  ASSERT_TRUE(shows(".", 400, 300));
  const Store store = capture_now("frame", "1");
  finish();
  const std::vector<CapturedImage> images = list_images(store);
  ASSERT_EQ(images.size(), 2);
  EXPECT_EQ(images[0].role, ImageRole::kColour);
  EXPECT_EQ(images[0].missing, "");
  EXPECT_EQ(images[1].role, ImageRole::kPresented);
  EXPECT_EQ(images[1].width, 400);
  EXPECT_TRUE(is_blue(picture_of(images[1])));
  ASSERT_NE(store.main_frames(), nullptr);
  for (const CapturedImage& image : images) EXPECT_EQ(image.frame, store.main_frames()->frames.at(0).number);
}

TEST_P(Windowed, EachWindowOfAPresentHasAnImageInEachFrame) {
  run_window("width=100 height=60 windows=2 frames=8 rest_us=0",
             launched("frame", {{"SIGHTLINE_SKIP_FRAMES", "4"}, {"SIGHTLINE_FRAMES", "2"}}));
  const Store store = take_capture();
  std::vector<std::string> found;
  for (const CapturedImage& image : presented_images(store)) {
    found.push_back(concat("window ", image.attachment, " frame ", image.frame.value_or(0)));
    EXPECT_TRUE(is_blue(picture_of(image)));
  }
  EXPECT_THAT(found, testing::UnorderedElementsAre("window 1 frame 5", "window 2 frame 5", "window 1 frame 6",
                                                   "window 2 frame 6"));
}

TEST_P(Windowed, AnyLaunchWithTheHudGivesThumbnailsWithoutIt) {
  start_window("width=400 height=300", watched());
  ASSERT_TRUE(shows(".", 400, 300));
  const Store stream = capture_now("stream", "2");
  finish();
  EXPECT_TRUE(is_blue(picture_of(list_thumbnails(stream).at(0)), {}, kJpegTolerance));
}

TEST_P(Windowed, ASwapchainThatCanBeCopiedGivesThePresentedImageAndThumbnailsInAnyLaunch) {
  start_window("width=800 height=500 usage=3 keeps=1", watched({{"SIGHTLINE_HUD", "off"}}));
  order('p');
  const Store frame = capture_now("frame", "1");
  const Store stream = capture_now("stream", "2");
  finish();
  const std::vector<CapturedImage> images = list_images(frame);
  ASSERT_EQ(images.size(), 1);
  EXPECT_TRUE(is_blue(picture_of(images[0]), kWhitePatch));
  EXPECT_THAT(std::string(frame.fact("Images").value_or("")), testing::HasSubstr("launch in Frame mode"));

  const std::vector<Thumbnail> thumbnails = list_thumbnails(stream);
  ASSERT_FALSE(thumbnails.empty());
  EXPECT_EQ(thumbnails[0].frame, stream.main_frames()->frames.at(0).number);
  const Rgba8Image picture = picture_of(thumbnails[0]);
  EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(320U, 200U));
  EXPECT_TRUE(is_blue(picture, {{8, 12}, {28, 16}}, kJpegTolerance, 4));
  EXPECT_LT(thumbnails[0].jpeg.size(), 10'000);
}

TEST_P(Windowed, ALaunchThatLeavesTheSwapchainAloneSaysWhatIsLacking) {
  start_window("width=100 height=60", watched({{"SIGHTLINE_HUD", "off"}}));
  const Store frame = capture_now("frame", "1");
  const Store stream = capture_now("stream", "2");
  finish();
  EXPECT_THAT(presented_images(frame).at(0).missing, testing::HasSubstr("HUD off"));
  EXPECT_THAT(list_thumbnails(stream), testing::IsEmpty());
  EXPECT_THAT(why_no_thumbnails(stream), testing::HasSubstr("HUD off"));
}

TEST_P(Windowed, ThumbnailsKeepTheirIntervalAcrossResizes) {
  constexpr int64_t kInterval = 30 * os::kMillisecond;
  start_window(
      "width=900 height=600",
      shimmed(launched("stream", {{"SIGHTLINE_THUMBNAIL_INTERVAL", "30"}, {"SIGHTLINE_HUD", "full"}})));
  const auto sizes = [](const Store& store) {
    std::set<std::pair<uint32_t, uint32_t>> found;
    for (const Thumbnail& thumbnail : list_thumbnails(store))
      found.emplace(thumbnail.width, thumbnail.height);
    return found.size();
  };
  ASSERT_TRUE(wait_until([&] {
    order('r');
    return sizes(open_capture(scratch().write("so-far", contents_of(output())))) >= 3;
  }));
  EXPECT_EQ(finish().total("shim_semaphores_reused_early"), 0);
  const Store store = take_capture();
  const std::vector<Thumbnail> thumbnails = list_thumbnails(store);
  ASSERT_GE(thumbnails.size(), 3);
  EXPECT_TRUE(is_blue(picture_of(thumbnails.back()), {}, kJpegTolerance));
  EXPECT_LE(static_cast<int64_t>(thumbnails.size()), store.bounds().duration() / kInterval + 2);
  for (size_t i = 1; i < thumbnails.size(); ++i) EXPECT_GT(thumbnails[i].frame, thumbnails[i - 1].frame);
}

TEST_P(Windowed, AStreamOfManyFramesHasOneThumbnailInALongInterval) {
  run_window("width=100 height=60 frames=20 rest_us=0",
             launched("stream", {{"SIGHTLINE_THUMBNAIL_INTERVAL", "3600000"}}));
  const Store store = take_capture();
  ASSERT_EQ(list_thumbnails(store).size(), 1);
  const Outcome extracted =
      run({{product_program("sightline"), "extract", scratch().file("merged"), "-o", "out"},
           bare(),
           scratch().path()});
  EXPECT_THAT(extracted.out, testing::HasSubstr("1 thumbnail and"));
  EXPECT_EQ(contents_of(scratch().file("out/thumbnails/window-1-frame-000001.jpg")),
            list_thumbnails(store)[0].jpeg);
}

TEST_P(Windowed, TheProgramGoesOnIfTheDriverRefusesOurPart) {
  // The validation layer would take the refused submit for one that runs.
  const Environment frame = with(capturing(), {{"DISPLAY", display()}, {"SIGHTLINE_MODE", "frame"}});
  for (const char* refused : {"swapchain", "submit"}) {
    run_window("width=100 height=60 frames=3 rest_us=0", shimmed(frame, {{"SHIM_FAIL", refused}}));
    EXPECT_THAT(presented_images(take_capture()).at(0).missing, testing::HasSubstr("The driver refused"));
  }
}

TEST_P(Windowed, AnOffscreenStreamSaysThatItHasNoThumbnails) {
  const Environment stream = with(capturing("pass"), {{"SIGHTLINE_MODE", "stream"}});
  ASSERT_TRUE(ran_cleanly(run({{test_program("sightline-scenes"), "large", "2"}, stream, scratch().path()})));
  EXPECT_THAT(why_no_thumbnails(take_capture()), testing::HasSubstr("offscreen"));
}

}  // namespace
}  // namespace sightline::test
