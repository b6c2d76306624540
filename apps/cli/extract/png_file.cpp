#include "png_file.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace sightline::cli {

std::string encode_png(const Rgba8Image& image) {
  std::string file;
  const auto take = [](void* target, void* bytes, int size) {
    static_cast<std::string*>(target)->assign(static_cast<const char*>(bytes), size);
  };
  stbi_write_png_to_func(take, &file, static_cast<int>(image.width), static_cast<int>(image.height), 4,
                         image.bytes.data(), 0);
  return file;
}

}  // namespace sightline::cli
