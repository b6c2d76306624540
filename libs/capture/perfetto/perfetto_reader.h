#pragma once

#include <string_view>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store_builder.h"

namespace sightline {

// Whether the bytes, already out of any gzip, begin with Perfetto's packets. Text that begins with a newline
// does not, although a packet begins with the same byte.
bool starts_like_perfetto(std::string_view bytes);

// A cut or damaged trace gives what is whole, with warnings. An error is a reason, to follow "Cannot open X:
// ".
Status read_perfetto(std::string_view bytes, StoreBuilder& builder, Progress& progress);

}  // namespace sightline
