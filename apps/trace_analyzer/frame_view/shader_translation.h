#pragma once

#include <QString>
#include <string>
#include <string_view>

#include "capture/progress.h"
#include "inspect/commands/syntax.h"

namespace sightline::analyzer {

struct ShaderRequest {
  std::string_view spirv;
  inspect::ShaderLanguage language = inspect::ShaderLanguage::kGlsl;
  std::string stage;
  std::string entry_point;
};

std::string shader_translator_path();

// For a worker. The module comes from a file, so a program of its own reads it, whose crash is only an error.
Result<QString> translate_shader(const ShaderRequest& request, const Progress& progress,
                                 const std::string& translator = shader_translator_path());

}  // namespace sightline::analyzer
