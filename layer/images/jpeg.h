#pragma once

#include <cstdint>
#include <string>

namespace sightline::layer::images {

// From rows of red, green, blue and a byte that is ignored.
std::string encode_jpeg(const char* pixels, uint32_t width, uint32_t height);

}  // namespace sightline::layer::images
