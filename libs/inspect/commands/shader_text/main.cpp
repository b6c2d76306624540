// Usage: sightline-shader-text spirv | glsl STAGE ENTRY_POINT
// Reads a SPIR-V module from standard input. Prints its text, or the reason why not and exits with 2.
#include <cstdio>
#include <string>
#include <vector>

#include "inspect/commands/shader_text/os/limits.h"
#include "inspect/commands/shader_text/translation.h"

namespace sightline::inspect {
namespace {

constexpr uint64_t kMostTranslatorBytes = uint64_t{2} << 30;
constexpr uint64_t kMostTranslatorSeconds = 30;

std::string read_standard_input() {
  std::string bytes;
  char block[4096];
  while (const size_t count = std::fread(block, 1, sizeof block, stdin)) bytes.append(block, count);
  return bytes;
}

Result<std::string> translate(const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && arguments[0] == "spirv") return disassemble(read_standard_input());
  if (arguments.size() == 3 && arguments[0] == "glsl")
    return cross_compile(read_standard_input(), arguments[1], arguments[2]);
  return Error{
      "Usage: sightline-shader-text spirv | glsl STAGE ENTRY_POINT, with the module on standard input."};
}

}  // namespace
}  // namespace sightline::inspect

int main(int argc, char** argv) {
  using namespace sightline;
  os::limit_this_process(inspect::kMostTranslatorBytes, inspect::kMostTranslatorSeconds);
  const Result<std::string> text = inspect::translate({argv + 1, argv + argc});
  const std::string& printed = text ? *text : text.error().message;
  std::fwrite(printed.data(), 1, printed.size(), text ? stdout : stderr);
  return text ? 0 : 2;
}
