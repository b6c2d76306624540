#include <cmath>

#include "images/scenes.h"
#include "images/scenes_rig.h"
#include "inspect/images/captured_images.h"

namespace sightline::test {
namespace {

using scenes::Paint;
using scenes::Scene;
using testing::HasSubstr;

// Where in a scene an image was taken.
struct Moment {
  const Scene& scene;
  int pass;
  uint32_t frame;
  // Among those that the pass draws into.
  uint32_t layer;
};

const Paint& paint_at(const Moment& moment, int x, int y) {
  const Paint* top = &scenes::kBackground;
  if (moment.scene.view_mask == 0) x -= static_cast<int>(moment.layer);
  for (int index = 0; index <= moment.pass; ++index) {
    const Paint& paint = scenes::kPaints[index];
    const auto [corner, size] = paint.area;
    const bool covers = x >= corner.x && y >= corner.y && x < corner.x + static_cast<int>(size.width) &&
                        y < corner.y + static_cast<int>(size.height);
    if (covers && (!moment.scene.draws || paint.depth < top->depth)) top = &paint;
  }
  return *top;
}

// What a channel holds once the paint has been written to it.
double stored_value(const Moment& moment, const Paint& paint, const TexelFormat& format, size_t channel) {
  double value = paint.colour[channel];
  if (channel == 2 && moment.scene.draws && &paint != &scenes::kBackground)
    value += moment.frame * double{scenes::kBluePerFrame};
  if (format.is_integer()) return std::abs(value) * scenes::kIntegerScale;
  if (format.kind == NumberKind::kFloat) return value;
  if (format.kind == NumberKind::kPackedFloat) return std::max(value, 0.0);
  value = std::clamp(value, format.kind == NumberKind::kSnorm ? -1.0 : 0.0, 1.0);
  return format.kind == NumberKind::kSrgb && channel != 3 && value > 0
             ? 1.055 * std::pow(value, 1 / 2.4) - 0.055
             : value;
}

double expected_value(const Moment& moment, const Paint& paint, const TexelFormat& format, size_t channel) {
  if (format.aspect == Aspect::kDepth) return paint.depth;
  if (format.aspect == Aspect::kStencil) return paint.stencil;
  const double painted = stored_value(moment, paint, format, channel);
  if (moment.scene.samples == 1 || !moment.scene.draws) return painted;
  return (painted + stored_value(moment, scenes::kBackground, format, channel)) / 2;
}

testing::AssertionResult shows(const CapturedImage& image, const Moment& moment) {
  const Result<Pixels> pixels = decode_image(image);
  if (!pixels) return testing::AssertionFailure() << pixels.error().message;
  if (pixels->width() != moment.scene.size.width || pixels->height() != moment.scene.size.height)
    return testing::AssertionFailure() << "Its size is " << pixels->width() << " by " << pixels->height();
  const TexelFormat& format = pixels->format();
  // The large scene is checked in its first and last columns, and so in each of its parts.
  const auto next_column = [&](uint32_t x) { return x == 40 ? std::max(pixels->width() - 1, 41U) : x + 1; };
  for (uint32_t y = 0; y < pixels->height(); ++y) {
    for (uint32_t x = 0; x < pixels->width(); x = next_column(x)) {
      const Paint& paint = paint_at(moment, static_cast<int>(x), static_cast<int>(y));
      const PixelValue value = pixels->value(x, y);
      for (size_t channel = 0; channel < format.channels(); ++channel) {
        // The values are exact in every float format.
        const double tolerance =
            format.is_float() || format.is_integer() ? 0 : std::ldexp(1.5, -format.fields[channel].bits);
        const double expected = expected_value(moment, paint, format, channel);
        if (!(std::abs(value[channel] - expected) <= tolerance)) {
          return testing::AssertionFailure() << "At " << x << ", " << y << " it is " << pixels->describe(x, y)
                                             << ", but channel " << channel << " should be " << expected;
        }
      }
    }
  }
  return testing::AssertionSuccess();
}

std::vector<CapturedImage> images_named(const Store& store, const std::string& name, Aspect aspect) {
  std::vector<CapturedImage> images = list_images(store);
  std::erase_if(images,
                [&](const CapturedImage& image) { return image.name != name || image.aspect != aspect; });
  return images;
}

// One for each layer after each of the two passes.
void expect_target(const Store& store, const Scene& scene, uint32_t frame, std::string_view target,
                   ImageRole role, Aspect aspect) {
  std::vector<uint32_t> layers;
  for (uint32_t layer = 0; layer < scene.layers; ++layer) {
    if (scene.view_mask == 0 || (scene.view_mask >> layer & 1) != 0) layers.push_back(layer);
  }
  const std::vector<CapturedImage> images = images_named(store, concat(scene.name, "/", target), aspect);
  ASSERT_EQ(images.size(), 2 * layers.size()) << scene.name << "/" << target;
  for (size_t i = 0; i < images.size(); ++i) {
    const CapturedImage& image = images[i];
    const Moment moment{scene, static_cast<int>(i / layers.size()), frame, layers[i % layers.size()]};
    SCOPED_TRACE(concat(image.name, ": ", image.title(), " after pass ", moment.pass));
    EXPECT_TRUE(shows(image, moment));
    EXPECT_EQ(image.role, role);
    EXPECT_EQ(image.format, static_cast<uint32_t>(aspect == Aspect::kColour ? scene.colour : scene.depth));
    EXPECT_EQ(image.samples, role == ImageRole::kResolve ? 1 : scene.samples);
    EXPECT_EQ(image.layer, scene.first_layer + moment.layer);
    EXPECT_EQ(image.level, scene.level);
    EXPECT_EQ(image.frame, frame);
    ASSERT_TRUE(image.pass);
    // A dynamic pass is named after its first attachment.
    EXPECT_THAT(
        std::string(store.name(*image.pass).text),
        HasSubstr(scene.api == scenes::Api::kDynamic ? concat(scene.name, "/colour") : "Render pass"));
  }
  EXPECT_LT(store.time(*images.front().pass).end, store.time(*images.back().pass).end);
}

void expect_scene(const Store& store, const Scene& scene, uint32_t frame) {
  expect_target(store, scene, frame, "colour", ImageRole::kColour, Aspect::kColour);
  if (scene.samples != 1 && scene.layers != 1 && store.fact("GPU").value_or("").starts_with("llvmpipe")) {
    const std::vector<CapturedImage> depth =
        images_named(store, concat(scene.name, "/depth"), Aspect::kDepth);
    EXPECT_THAT(depth.at(0).missing, HasSubstr("beyond the first layer"));
    return;
  }
  if (scene.depth != VK_FORMAT_UNDEFINED)
    expect_target(store, scene, frame, "depth", ImageRole::kDepth, Aspect::kDepth);
  if (scenes::has_stencil(scene.depth))
    expect_target(store, scene, frame, "depth", ImageRole::kStencil, Aspect::kStencil);
  if (scene.resolves) expect_target(store, scene, frame, "resolved", ImageRole::kResolve, Aspect::kColour);
}

std::vector<std::string> reasons_of(const std::vector<CapturedImage>& images) {
  std::vector<std::string> reasons(images.size());
  std::transform(images.begin(), images.end(), reasons.begin(),
                 [](const CapturedImage& image) { return image.missing; });
  return reasons;
}

class Attachments : public ScenesRig {
 protected:
  // Also checks that the program gets the same pixels as without the layer, in every frame.
  Store capture_as_drawn(std::string_view arguments, uint32_t frame, const Environment& settings = {}) {
    const ScenarioRun alone = draw(arguments, bare());
    const ScenarioRun profiled = draw(arguments, capturing_frame(frame, settings));
    EXPECT_THAT(alone.series("hash"), testing::Not(testing::IsEmpty()));
    EXPECT_EQ(profiled.series("hash"), alone.series("hash"));
    Store store = take_capture();
    for (const int64_t index : profiled.series("scene"))
      expect_scene(store, scenes::all_scenes().at(index), frame);
    return store;
  }
  Store capture(std::string_view arguments, uint32_t frame, const Environment& settings = {}) {
    draw(arguments, capturing_frame(frame, settings));
    return take_capture();
  }
};
ON_PLATFORMS(Attachments, all_platforms());

TEST_P(Attachments, AreTakenInEachFamilyOfFormats) {
  EXPECT_GE(list_images(capture_as_drawn("formats 1", 1)).size(), 30);
}

TEST_P(Attachments, AreTakenAfterEachKindOfPass) {
  capture_as_drawn("passes 3", 2);
}

TEST_P(Attachments, KeepSeparateDepthAndStencilLayouts) {
  const Store store = capture("passes 1 separate", 1);
  for (const Scene& scene : scenes::all_scenes()) {
    if (scene.group == "passes") expect_scene(store, scene, 1);
  }
}

TEST_P(Attachments, AreResolvedIfMultisampled) {
  const Store store = capture_as_drawn("samples 2", 1);
  EXPECT_THAT(images_named(store, "samples/colour", Aspect::kColour).at(0).note,
              HasSubstr("mean of its samples"));
}

TEST_P(Attachments, AreCopiedOutsideTimedWorkInADisturbedFrame) {
  const Store store = capture_as_drawn("plain 8", 6);
  const std::vector<Slice> copies = slices(store, category::kOwnWork);
  ASSERT_EQ(copies.size(), 2);
  for (const std::string_view timed : {category::kPass, category::kCommand}) {
    ASSERT_GE(slices(store, timed).size(), 3);
    for (const Slice& work : slices(store, timed)) {
      for (const Slice& copy : copies)
        EXPECT_TRUE(work.time.end <= copy.time.start || copy.time.end <= work.time.start) << work.name;
    }
  }
  ASSERT_NE(store.main_frames(), nullptr);
  EXPECT_TRUE(store.main_frames()->frames.at(0).disturbed);
}

TEST_P(Attachments, OfAReusedBufferAreThoseOfTheCapturedFrame) {
  capture_as_drawn("plain 20 reused", 2);
}

TEST_P(Attachments, OfABufferThatRunsTwiceAtOnceAreThoseOfItsLastRun) {
  const std::vector<CapturedImage> images =
      images_named(capture("plain 1 simultaneous twice", 1), "plain/colour", Aspect::kColour);
  EXPECT_THAT(reasons_of(images),
              testing::ElementsAre(HasSubstr("ran again"), HasSubstr("ran again"), "", ""));
}

TEST_P(Attachments, OfAnEarlierRecordingSayWhyTheyAreMissing) {
  const Store store = capture("plain 8 reused", 6);
  EXPECT_THAT(reasons_of(list_images(store)),
              testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("recorded before the capture"))));
  for (const CapturedImage& image : list_images(store)) EXPECT_TRUE(image.pass);
}

TEST_P(Attachments, ThatCannotBeCopiedSayWhy) {
  const ScenarioRun profiled = draw("obstacles 1", capturing_frame(1));
  const Store store = take_capture();
  const auto expect_reason = [&](const std::string& name, Aspect aspect, const char* reason) {
    EXPECT_THAT(reasons_of(images_named(store, name, aspect)),
                testing::ElementsAre(HasSubstr(reason), HasSubstr(reason)));
  };
  expect_reason("transient/depth", Aspect::kDepth, "transient");
  expect_reason("external/colour", Aspect::kColour, "shared with another API");
  for (const int64_t index : profiled.series("scene")) {
    const Scene scene = scenes::all_scenes().at(index);
    if (scene.colour == VK_FORMAT_B4G4R4A4_UNORM_PACK16)
      expect_reason("unknown/colour", Aspect::kColour, "cannot read its format");
    if (scene.quirk == scenes::Quirk::kTransientDepth)
      expect_target(store, scene, 1, "colour", ImageRole::kColour, Aspect::kColour);
  }
}

// Each image takes 1.4 MiB.
TEST_P(Attachments, PastTheCapAreLeftOutAndTheTimingsKept) {
  const Store store = capture("large 1", 1, {{"SIGHTLINE_IMAGE_MEMORY", "2"}});
  const std::vector<CapturedImage> images = list_images(store);
  ASSERT_THAT(reasons_of(images), testing::ElementsAre("", HasSubstr("did not fit the 2 MiB")));
  EXPECT_TRUE(shows(images[0], {scenes::all_scenes().back(), 0, 1, 0}));
  EXPECT_GT(images[0].parts.size(), 1);
  EXPECT_LT(images[0].parts[0]->data.size(), 100'000) << "It is not compressed.";
  EXPECT_THAT(store.warnings(), testing::Contains(HasSubstr("--image-memory")));
  ASSERT_TRUE(images[1].pass);
  EXPECT_FALSE(store.argument(*images[1].pass, "untimed"));
}

TEST_P(Attachments, GetTheMemoryOfTheFramesBeforeThem) {
  expect_scene(capture("large 6", 6, {{"SIGHTLINE_IMAGE_MEMORY", "3"}}), scenes::all_scenes().back(), 6);
}

TEST_P(Attachments, AreNotTakenWithoutMemory) {
  const Store store = capture("large 1", 1, {{"SIGHTLINE_IMAGE_MEMORY", "0"}});
  EXPECT_THAT(list_images(store), testing::IsEmpty());
  EXPECT_THAT(std::string(store.fact("Images").value_or("")), HasSubstr("--image-memory is 0"));
  EXPECT_THAT(slices(store, category::kOwnWork), testing::IsEmpty());
}

using AttachmentsOnATiler = ScenesRig;
ON_PLATFORMS(AttachmentsOnATiler, std::vector{Platform::kSystem});

// The program itself checks that each image is of the size that was promised.
TEST_P(AttachmentsOnATiler, AreStoredAndMadeSourcesOfCopiesOnlyInAFrameLaunch) {
  const Environment tiler{{"SHIM_TILER", "1"}};
  const ScenarioRun traced = draw("passes 1", with_shim(capturing(), tiler));
  EXPECT_GT(traced.total("shim_discarded_attachments"), 0);
  EXPECT_EQ(traced.total("shim_sources_of_copies"), 0);
  const ScenarioRun framed =
      draw("passes 1", with_shim(with(capturing(), {{"SIGHTLINE_MODE", "frame"}}), tiler));
  EXPECT_EQ(framed.total("shim_discarded_attachments"), 0);
  EXPECT_GT(framed.total("shim_sources_of_copies"), 0);
}

}  // namespace
}  // namespace sightline::test
