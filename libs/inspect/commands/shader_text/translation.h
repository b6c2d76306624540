// SPIR-V as text. An error's message is a sentence.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace sightline::inspect {

// It works for any module that can be parsed, valid or not.
Result<std::string> disassemble(std::string_view spirv);

// For valid modules only. `stage` tells entry points with the same name apart.
Result<std::string> cross_compile(std::string_view spirv, std::string_view stage,
                                  std::string_view entry_point);

}  // namespace sightline::inspect
