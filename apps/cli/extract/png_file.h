#pragma once

#include <string>

#include "inspect/images/pixels.h"

namespace sightline::cli {

// Empty if there is no memory for it.
std::string encode_png(const Rgba8Image& image);

}  // namespace sightline::cli
