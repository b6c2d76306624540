#include "layer/images/jpeg.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace sightline::layer::images {

std::string encode_jpeg(const char* pixels, uint32_t width, uint32_t height) {
  constexpr int kQuality = 70;
  std::string file;
  const auto take = [](void* target, void* bytes, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), size);
  };
  stbi_write_jpg_to_func(take, &file, static_cast<int>(width), static_cast<int>(height), 4, pixels, kQuality);
  return file;
}

}  // namespace sightline::layer::images
