#include "inspect/commands/shader_text/translation.h"

#include <spirv-tools/libspirv.h>
#include <spirv_cross/spirv_cross_c.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "base/text.h"

namespace sightline::inspect {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr unsigned kGlslVersion = 460;

// A word that a stage's name has. The first that fits wins.
constexpr std::pair<std::string_view, SpvExecutionModel> kStageWords[] = {
    {"vertex", SpvExecutionModelVertex},
    {"control", SpvExecutionModelTessellationControl},
    {"evaluation", SpvExecutionModelTessellationEvaluation},
    {"geometry", SpvExecutionModelGeometry},
    {"fragment", SpvExecutionModelFragment},
    {"compute", SpvExecutionModelGLCompute},
    {"task", SpvExecutionModelTaskEXT},
    {"mesh", SpvExecutionModelMeshEXT},
    {"gen", SpvExecutionModelRayGenerationKHR},
    {"intersection", SpvExecutionModelIntersectionKHR},
    {"any", SpvExecutionModelAnyHitKHR},
    {"closest", SpvExecutionModelClosestHitKHR},
    {"miss", SpvExecutionModelMissKHR},
    {"callable", SpvExecutionModelCallableKHR},
};

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

Owned<spv_context_t> make_tools_context() {
  return {spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy};
}

Result<std::vector<uint32_t>> words_of(std::string_view spirv) {
  if (spirv.size() % sizeof(uint32_t) != 0 || spirv.size() < kHeaderWords * sizeof(uint32_t))
    return Error{concat("This is not SPIR-V: no module is ", count_of(spirv.size(), "byte"), " long.")};
  std::vector<uint32_t> words(spirv.size() / sizeof(uint32_t));
  std::memcpy(words.data(), spirv.data(), spirv.size());
  return words;
}

Error failure(std::string_view what, std::string_view reason) {
  reason = trimmed(reason.substr(0, reason.find('\n')));
  return {
      concat(what, ": ", reason.empty() ? "no reason was given" : reason, reason.ends_with('.') ? "" : ".")};
}

Error failure(std::string_view what, spv_diagnostic diagnostic) {
  const Owned<spv_diagnostic_t> owned(diagnostic, spvDiagnosticDestroy);
  return failure(what, owned ? owned->error : "");
}

// Which layouts are allowed depends on the device's features, and none of them troubles SPIRV-Cross.
Status validate(std::span<const uint32_t> words) {
  const Owned<spv_validator_options_t> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
  spvValidatorOptionsSetSkipBlockLayout(options.get(), true);
  spvValidatorOptionsSetAllowLocalSizeId(options.get(), true);
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic diagnostic = nullptr;
  if (spvValidateWithOptions(make_tools_context().get(), options.get(), &binary, &diagnostic) == SPV_SUCCESS)
    return {};
  return failure("There is no GLSL, as the module is invalid or newer than the installed SPIRV-Tools",
                 diagnostic);
}

bool choose_entry_point(spvc_compiler compiler, std::string_view stage, std::string_view name) {
  const spvc_entry_point* entries = nullptr;
  size_t count = 0;
  if (spvc_compiler_get_entry_points(compiler, &entries, &count) != SPVC_SUCCESS) return false;
  const auto* wanted = std::find_if(std::begin(kStageWords), std::end(kStageWords), [&](const auto& known) {
    return stage.find(known.first) != std::string_view::npos;
  });
  const spvc_entry_point* chosen = nullptr;
  for (const spvc_entry_point& entry : std::span(entries, count)) {
    const bool is_of_stage = wanted != std::end(kStageWords) && entry.execution_model == wanted->second;
    if (name == entry.name && (chosen == nullptr || is_of_stage)) chosen = &entry;
  }
  if (chosen == nullptr) return count == 1;
  return spvc_compiler_set_entry_point(compiler, chosen->name, chosen->execution_model) == SPVC_SUCCESS;
}

bool ask_for_vulkan_glsl(spvc_compiler compiler) {
  spvc_compiler_options options = nullptr;
  if (spvc_compiler_create_compiler_options(compiler, &options) != SPVC_SUCCESS) return false;
  spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, kGlslVersion);
  spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_FALSE);
  spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, SPVC_TRUE);
  return spvc_compiler_install_compiler_options(compiler, options) == SPVC_SUCCESS;
}

}  // namespace

Result<std::string> disassemble(std::string_view spirv) {
  const Result<std::vector<uint32_t>> words = words_of(spirv);
  if (!words) return words.error();
  spv_text text = nullptr;
  spv_diagnostic diagnostic = nullptr;
  if (spvBinaryToText(make_tools_context().get(), words->data(), words->size(),
                      SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &text,
                      &diagnostic) != SPV_SUCCESS) {
    return failure("The module is damaged, or newer than the installed SPIRV-Tools", diagnostic);
  }
  const Owned<spv_text_t> owned(text, spvTextDestroy);
  return std::string(owned->str, owned->length);
}

Result<std::string> cross_compile(std::string_view spirv, std::string_view stage,
                                  std::string_view entry_point) {
  const Result<std::vector<uint32_t>> words = words_of(spirv);
  if (!words) return words.error();
  if (const Status valid = validate(*words); !valid) return valid.error();

  constexpr std::string_view kRefusal = "SPIRV-Cross cannot turn this shader into GLSL";
  spvc_context context = nullptr;
  if (spvc_context_create(&context) != SPVC_SUCCESS) return failure(kRefusal, "out of memory");
  const Owned<spvc_context_s> owned(context, spvc_context_destroy);
  const auto refusal = [&] { return failure(kRefusal, spvc_context_get_last_error_string(context)); };
  spvc_parsed_ir parsed = nullptr;
  spvc_compiler compiler = nullptr;
  if (spvc_context_parse_spirv(context, words->data(), words->size(), &parsed) != SPVC_SUCCESS ||
      spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                   &compiler) != SPVC_SUCCESS) {
    return refusal();
  }
  if (!choose_entry_point(compiler, stage, entry_point))
    return failure(kRefusal, concat("the module has no entry point ", entry_point));
  const char* source = nullptr;
  if (!ask_for_vulkan_glsl(compiler) || spvc_compiler_compile(compiler, &source) != SPVC_SUCCESS)
    return refusal();
  return std::string(source);
}

}  // namespace sightline::inspect
