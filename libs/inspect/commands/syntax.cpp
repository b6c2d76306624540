#include "inspect/commands/syntax.h"

#include <algorithm>
#include <optional>

namespace sightline::inspect {
namespace {

constexpr std::string_view kGlslKeywords[] = {
    "break",   "buffer",  "case",      "centroid", "coherent", "const",    "continue",      "default",
    "discard", "do",      "else",      "false",    "flat",     "for",      "highp",         "if",
    "in",      "inout",   "invariant", "layout",   "lowp",     "mediump",  "noperspective", "out",
    "patch",   "precise", "precision", "readonly", "restrict", "return",   "sample",        "shared",
    "smooth",  "struct",  "switch",    "true",     "uniform",  "volatile", "while",         "writeonly"};

// Each may follow a letter for the component's type, and goes on with a size.
constexpr std::string_view kGlslShapes[] = {"vec", "mat", "sampler", "image", "texture", "int", "float"};
constexpr std::string_view kGlslShapePrefixes[] = {"",   "i",   "u",   "b",  "d",   "f16",
                                                   "i8", "i16", "i64", "u8", "u16", "u64"};
constexpr std::string_view kGlslScalars[] = {"void", "bool", "int", "uint", "float", "double", "sampler"};

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

bool is_glsl_type(std::string_view word) {
  if (std::find(std::begin(kGlslScalars), std::end(kGlslScalars), word) != std::end(kGlslScalars))
    return true;
  for (const std::string_view prefix : kGlslShapePrefixes) {
    for (const std::string_view shape : kGlslShapes) {
      if (!word.starts_with(prefix) || !word.substr(prefix.size()).starts_with(shape)) continue;
      const std::string_view size = word.substr(prefix.size() + shape.size());
      if ((!size.empty() && is_digit(size[0])) || size.starts_with("Cube") || size == "Buffer") return true;
    }
  }
  return false;
}

std::optional<TokenKind> kind_of_word(std::string_view word, ShaderLanguage language) {
  if (is_digit(word[0])) return TokenKind::kNumber;
  if (language == ShaderLanguage::kSpirv) {
    if (word[0] == '%') return TokenKind::kName;
    if (word.starts_with("OpType")) return TokenKind::kType;
    return word.starts_with("Op") ? std::optional(TokenKind::kKeyword) : std::nullopt;
  }
  if (word[0] == '#' ||
      std::find(std::begin(kGlslKeywords), std::end(kGlslKeywords), word) != std::end(kGlslKeywords))
    return TokenKind::kKeyword;
  if (word.starts_with("gl_")) return TokenKind::kName;
  return is_glsl_type(word) ? std::optional(TokenKind::kType) : std::nullopt;
}

size_t end_of_string(std::string_view line, size_t quote) {
  size_t end = quote + 1;
  while (end < line.size() && line[end] != '"') end += line[end] == '\\' ? 2 : 1;
  return std::min(end + 1, line.size());
}

size_t end_of_word(std::string_view line, size_t start) {
  const auto continues_number = [&](size_t i) {
    return line[i] == '.' || ((line[i] == '-' || line[i] == '+') && line[i - 1] == 'e');
  };
  size_t end = start + 1;
  while (end < line.size() && (is_word_letter(line[end]) || (is_digit(line[start]) && continues_number(end))))
    ++end;
  return end;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view line, ShaderLanguage language) {
  const bool is_spirv = language == ShaderLanguage::kSpirv;
  std::vector<Token> tokens;
  for (size_t start = 0, end = 0; start < line.size(); start = end) {
    const std::string_view rest = line.substr(start);
    std::optional<TokenKind> kind;
    end = start + 1;
    if (rest.starts_with(is_spirv ? ";" : "//")) {
      kind = TokenKind::kComment;
      end = line.size();
    } else if (!is_spirv && rest.starts_with("/*")) {
      kind = TokenKind::kComment;
      end = std::min(line.find("*/", start + 2), line.size() - 2) + 2;
    } else if (rest[0] == '"') {
      kind = TokenKind::kString;
      end = end_of_string(line, start);
    } else if (is_word_letter(rest[0]) || rest[0] == (is_spirv ? '%' : '#')) {
      end = end_of_word(line, start);
      kind = kind_of_word(line.substr(start, end - start), language);
    }
    if (kind) tokens.push_back({*kind, start, end - start});
  }
  return tokens;
}

}  // namespace sightline::inspect
