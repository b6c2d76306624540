// Each command returns the exit status, or the failure that makes it 2.
#pragma once

#include <string>

#include "base/result.h"
#include "launch/profile.h"

namespace sightline::cli {

Result<int> record(LaunchProfile profile);
Result<int> run(LaunchProfile profile);

Result<int> report(const std::string& path, bool as_json);
Result<int> export_to(const std::string& path, const std::string& output);

struct CaptureRequest {
  // Each as the target was launched, if absent.
  std::optional<Mode> mode;
  std::optional<double> duration_seconds;
  std::optional<uint64_t> frames;
  std::string output;
  // Ends the running capture instead.
  bool stop = false;
};

Result<int> list(bool as_json);
Result<int> watch(uint32_t pid, bool as_json);
Result<int> capture(uint32_t pid, const CaptureRequest& request);

}  // namespace sightline::cli
