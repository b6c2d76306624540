#include "import/files.h"

#include <zlib.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "capture/load.h"
#include "support/scratch.h"
#include "support/slices.h"

namespace sightline::test {

Store open_bytes(std::string_view bytes) {
  const ScratchDirectory scratch;
  return open_capture(scratch.write("file", bytes));
}

std::string refusal_of(std::string_view bytes) {
  const ScratchDirectory scratch;
  const auto store = load_capture(scratch.write("file", bytes));
  return store ? "opened" : store.error().message;
}

std::vector<std::string> outline(const Store& store) {
  std::vector<std::string> lines;
  for (const Track& track : store.tracks()) {
    for (const Row& row : track.rows) {
      for (size_t i = 0; i < row.size(); ++i) {
        lines.push_back(concat(track.info.name, "/", row.depth(), " ", store.name(row.name(i)).text, " ",
                               row.time(i).start, "+", row.time(i).duration()));
      }
    }
  }
  return lines;
}

std::vector<std::string> arrows(const Store& store) {
  std::vector<std::string> lines;
  for (const Flow& flow : store.flows())
    lines.push_back(concat(store.name(flow.from).text, " > ", store.name(flow.to).text));
  std::sort(lines.begin(), lines.end());
  return lines;
}

std::vector<std::string> counters(const Store& store) {
  std::vector<std::string> lines;
  for (const Track& track : store.tracks()) {
    if (track.info.kind != TrackKind::kCounter) continue;
    std::string line = concat(track.info.name, track.info.unit.empty() ? "" : " ", track.info.unit, ":");
    for (size_t i = 0; i < track.counter.size(); ++i) {
      line += concat(" ", track.counter.time(i), "=", shortest_decimal(track.counter.value(i)));
    }
    lines.push_back(line);
  }
  return lines;
}

std::string gzipped(std::string_view bytes) {
  const ScratchDirectory scratch;
  gzFile file = gzopen(scratch.file("packed").c_str(), "wb");
  const bool written = gzfwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (gzclose(file) != Z_OK || !written) throw std::runtime_error("cannot write a gzip file");
  return contents_of(scratch.file("packed"));
}

std::string as_utf16(std::string_view text, bool big_endian) {
  std::string wide;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned code = static_cast<uint8_t>(text[i]);
    if (code >= 0xC0) code = (code & 0x1F) << 6 | (static_cast<uint8_t>(text[++i]) & 0x3F);
    wide += static_cast<char>(big_endian ? code >> 8 : code);
    wide += static_cast<char>(big_endian ? code : code >> 8);
  }
  return wide;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace sightline::test
