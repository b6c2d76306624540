// Finds what to highlight in the text of a shader.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sightline::inspect {

enum class ShaderLanguage : uint8_t { kGlsl, kSpirv };

// kName is a built-in variable in GLSL, and an id in SPIR-V.
enum class TokenKind : uint8_t { kKeyword, kType, kName, kNumber, kString, kComment };

struct Token {
  TokenKind kind;
  size_t start = 0;
  size_t length = 0;
};

// One line at a time, so that only what is on the screen costs anything.
std::vector<Token> tokens_of(std::string_view line, ShaderLanguage language);

}  // namespace sightline::inspect
