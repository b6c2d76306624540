#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include <cmath>
#include <cstring>

#include "capture/images.wire.h"
#include "capture/store/store_builder.h"
#include "inspect/images/captured_images.h"
#include "inspect/images/thumbnails.h"

namespace sightline::test {
namespace {

template <class Word>
Pixels row_of(VkFormat format, const std::vector<Word>& words, Aspect aspect = Aspect::kColour) {
  const TexelFormat& texels = *find_texel_format(format, aspect);
  std::vector<uint8_t> bytes(words.size() * sizeof(Word));
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return {texels, static_cast<uint32_t>(bytes.size() / texels.bytes), 1, bytes};
}

TEST(Pixels, HaveTheValuesThatTheirBitsStandFor) {
  const Pixels half = row_of<uint16_t>(VK_FORMAT_R16G16B16A16_SFLOAT, {0x7BFF, 0x8001, 0xFC00, 0x3555});
  EXPECT_EQ(half.value(0, 0), (PixelValue{65504, -std::ldexp(1, -24), -INFINITY, 1365.0 / 4096}));
  EXPECT_EQ(row_of<uint32_t>(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, {16U << 27 | 64U << 18 | 128U << 9 | 256U})
                .value(0, 0),
            (PixelValue{1, 0.5, 0.25, 1}));
  EXPECT_EQ(row_of<int8_t>(VK_FORMAT_R8G8_SNORM, {-128, 127}).describe(0, 0), "R -1 (-128)  G 1 (127)");
  EXPECT_EQ(row_of<uint8_t>(VK_FORMAT_B8G8R8A8_UNORM, {0, 128, 255, 51}).describe(0, 0),
            "R 1 (255)  G 0.502 (128)  B 0 (0)  A 0.2 (51)");
  EXPECT_EQ(row_of<int32_t>(VK_FORMAT_R32_SINT, {INT32_MIN}).describe(0, 0), "R -2147483648");
  EXPECT_EQ(row_of<float>(VK_FORMAT_D32_SFLOAT, {0.1F}, Aspect::kDepth).describe(0, 0), "Depth 0.1");
  // A copy leaves the top byte undefined.
  EXPECT_EQ(row_of<uint32_t>(VK_FORMAT_D24_UNORM_S8_UINT, {0xABFFFFFF}, Aspect::kDepth).value(0, 0)[0], 1);
}

TEST(Pixels, AreShownByChannelAndRange) {
  using Bytes = std::vector<uint8_t>;
  const Pixels colour = row_of<uint8_t>(VK_FORMAT_R8G8B8A8_UNORM, {10, 51, 200, 40});
  EXPECT_EQ(colour.to_rgba8(colour.default_mapping()).bytes, (Bytes{10, 51, 200, 255}));
  EXPECT_EQ(colour.to_rgba8({{true, false, true, true}}).bytes, (Bytes{10, 0, 200, 40}));
  EXPECT_EQ(colour.to_rgba8({{false, true, false, false}, {0, 0.25}}).bytes, (Bytes{204, 204, 204, 255}));

  const Pixels light = row_of<float>(VK_FORMAT_R32_SFLOAT, {0.5F, NAN, INFINITY, -3});
  EXPECT_EQ(light.to_rgba8(light.default_mapping()).bytes,
            (Bytes{188, 188, 188, 255, 255, 0, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255}));
  EXPECT_EQ(light.used_range({true, true, true, true}), (ChannelRange{-3, 0.5}));

  const Pixels depth = row_of<float>(VK_FORMAT_D32_SFLOAT, {0.99F, 1}, Aspect::kDepth);
  EXPECT_EQ(depth.to_rgba8(depth.default_mapping()).bytes, (Bytes{0, 0, 0, 255, 255, 255, 255, 255}));
}

// Why the first image of a file with those parts does not decode, or nothing.
std::string failure_of(const std::vector<std::pair<image_meta::ImagePart, std::string>>& parts) {
  StoreBuilder builder;
  const ProcessId process = builder.add_process(1, "test");
  for (const auto& [part, data] : parts)
    builder.add_blob({BlobKind::kImage, process, 0, 0, encode(part), data});
  const Store store = std::move(builder).finish();
  const Result<Pixels> pixels = decode_image(list_images(store).at(0));
  return pixels ? "" : pixels.error().message;
}

TEST(CapturedImages, SurviveHostileFiles) {
  using image_meta::Image;
  using testing::HasSubstr;
  const Image small{.format = VK_FORMAT_R8_UNORM, .width = 2, .height = 2};
  EXPECT_EQ(failure_of({{{1, small, 0, 2}, "ab"}, {{1, {}, 2, 2}, "cd"}}), "");
  EXPECT_THAT(failure_of({{{1, small, 0, 2}, "ab"}}), HasSubstr("only a part"));
  EXPECT_EQ(failure_of({{{1, small, 0, 2}, "ab"}, {{1, Image{.missing = "Lost."}, 2, 0}, ""}}), "Lost.");
  EXPECT_THAT(failure_of({{{1, small, 0, 2}, "ab"}, {{1, {}, UINT64_MAX, 2}, "cd"}}), HasSubstr("damaged"));
  EXPECT_THAT(failure_of({{{1, small, 0, 4}, "a"}}), HasSubstr("damaged"));
  EXPECT_THAT(failure_of({{{1, small, 0, UINT32_MAX}, "abcd"}}), HasSubstr("damaged"));
  EXPECT_THAT(failure_of({{{1, small, 0, 4, image_meta::COMPRESSION_ZSTD}, "abcd"}}), HasSubstr("damaged"));
  EXPECT_THAT(failure_of({{{1, Image{.format = VK_FORMAT_R8_UNORM}}, ""}}), HasSubstr("damaged"));
  EXPECT_THAT(
      failure_of({{{1, Image{.format = VK_FORMAT_R8_UNORM, .width = UINT32_MAX, .height = UINT32_MAX}}, ""}}),
      HasSubstr("too large"));
  const Image odd{static_cast<image_meta::Role>(-5), static_cast<image_meta::Aspect>(99), 0, "", 12345, 1, 1};
  EXPECT_THAT(failure_of({{{1, odd, 0, 1}, "a"}}), HasSubstr("cannot read format 12345"));
  EXPECT_FALSE(decode_thumbnail({.jpeg = "\xFF\xD8\xFF\xC0 not a picture"}));
}

}  // namespace
}  // namespace sightline::test
