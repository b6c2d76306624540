// Opens a few lines of text through the real loader, and describes what came of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "capture/store/store.h"

namespace sightline::test {

// Throws if it is refused.
Store open_bytes(std::string_view bytes);
// The loader's message, or "opened".
std::string refusal_of(std::string_view bytes);

// Each slice as "TRACK/DEPTH NAME START+LENGTH", in nanoseconds, in the order of tracks and rows.
std::vector<std::string> outline(const Store& store);
// Each arrow as "FROM > TO", sorted.
std::vector<std::string> arrows(const Store& store);
// Each counter as "NAME UNIT: TIME=VALUE ...".
std::vector<std::string> counters(const Store& store);

std::string gzipped(std::string_view bytes);
// `text` holds no letter beyond U+07FF.
std::string as_utf16(std::string_view text, bool big_endian);
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace sightline::test
