#pragma once

#include <memory>

#include "capture/encoder.h"

namespace sightline {

// Records straight to Chrome JSON. `continuing` adds to a file that another encoder began.
std::unique_ptr<Encoder> make_json_encoder(bool continuing);

}  // namespace sightline
