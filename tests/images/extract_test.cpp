#include <filesystem>

#include "images/scenes_rig.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb_image.h>

namespace sightline::test {
namespace {

// Red, green and blue. Empty if the file is no PNG of the scenes' size.
std::vector<int> png_pixel(const std::string& path, int x, int y) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(stbi_load(path.c_str(), &width, &height, nullptr, 3),
                                                        stbi_image_free);
  if (!bytes || width != 41 || height != 23) return {};
  const stbi_uc* pixel = bytes.get() + (y * width + x) * 3;
  return {pixel, pixel + 3};
}

class Extract : public ScenesRig {
 protected:
  Outcome extract(const std::string& directory) const {
    return run(
        {{product_program("sightline"), "extract", output(), "-o", directory}, bare(), scratch().path()});
  }
};
ON_PLATFORMS(Extract, platforms_for_slow_tests());

TEST_P(Extract, WritesImagesAsPngAndShadersAsSpirv) {
  using testing::ElementsAre;
  draw("plain 1", capturing_frame(1));
  const Outcome extracted = extract("new/out");
  ASSERT_EQ(extracted.status, 0) << extracted;
  // The pass's name has a slash.
  const auto image = [&](const char* name) {
    return scratch().file(concat("new/out/images/", name, ".png"));
  };
  EXPECT_THAT(png_pixel(image("0001-frame-1-plain-colour-colour-0"), 3, 2), ElementsAre(255, 0, 40));
  EXPECT_THAT(png_pixel(image("0003-frame-1-plain-colour-colour-0-alpha"), 20, 20), ElementsAre(0, 0, 0));
  EXPECT_THAT(png_pixel(image("0004-frame-1-plain-colour-depth"), 3, 2), ElementsAre(0, 0, 0));
  EXPECT_THAT(png_pixel(image("0004-frame-1-plain-colour-depth"), 20, 20), ElementsAre(128, 128, 128));
  EXPECT_THAT(extracted.out, testing::ContainsRegex("depth.png +41×23 +D32_SFLOAT +0.25 to 0.75"));
  EXPECT_THAT(extracted.out, testing::HasSubstr("Wrote 4 images, 0 thumbnails and 3 shaders"));
  const std::vector<std::string> shaders = files_ending(scratch().file("new/out/shaders"), ".spv");
  EXPECT_EQ(shaders.size(), 3);
  for (const std::string& shader : shaders)
    EXPECT_THAT(contents_of(shader), testing::StartsWith("\x03\x02\x23\x07"));

  const Outcome refused = extract(output());
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, testing::HasSubstr("not a directory"));
}

TEST_P(Extract, ListsWhatIsMissing) {
  draw("large 1", capturing_frame(1, {{"SIGHTLINE_IMAGE_MEMORY", "1"}}));
  EXPECT_THAT(extract("out").out, testing::HasSubstr("2 images left out: It did not fit the 1 MiB"));
}

TEST_P(Extract, SaysWhenThereIsNothing) {
  draw("large 1", capturing("pass"));
  const Outcome extracted = extract("out");
  EXPECT_EQ(extracted.status, 2);
  EXPECT_THAT(extracted.err,
              testing::HasSubstr("holds no images, thumbnails or shaders. Record with --mode frame"));
  EXPECT_FALSE(std::filesystem::exists(scratch().file("out")));
}

}  // namespace
}  // namespace sightline::test
