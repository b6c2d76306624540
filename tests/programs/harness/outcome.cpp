#include "harness/outcome.h"

#include <cstdio>
#include <cstdlib>

#include "base/text.h"

namespace sightline::harness {
namespace {

[[noreturn]] void end_with(int status, const std::string& line) {
  std::fputs(line.c_str(), stderr);
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace

void fail(std::string_view reason) {
  end_with(EXIT_FAILURE, concat("failed: ", reason, "\n"));
}

void skip(std::string_view reason) {
  end_with(kSkippedStatus, concat("skipped: ", reason, "\n"));
}

void require(bool condition, std::string_view otherwise) {
  if (!condition) fail(otherwise);
}

void check(VkResult result, const char* file, int line) {
  if (result != VK_SUCCESS) fail(concat("VkResult ", static_cast<int>(result), " at ", file, ":", line));
}

}  // namespace sightline::harness
