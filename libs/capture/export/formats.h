// One writer for each format. Each fills a file that the caller commits.
#pragma once

#include <string>

#include "base/os/replacement_file.h"
#include "base/result.h"
#include "capture/export/selection.h"

namespace sightline::exports {

struct Output {
  const std::string& path;
  os::ReplacementFile& file;

  // Both empty `pending` when they write it.
  Status write(std::string& pending) const;
  Status write_if_large(std::string& pending) const;
};

Status write_chrome_json(Selection& selection, const Output& output);
Status write_perfetto(Selection& selection, const Output& output);
Status write_frames_csv(Selection& selection, const Output& output);
Status write_sqlite(Selection& selection, const Output& output);

}  // namespace sightline::exports
