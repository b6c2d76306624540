#include "trace_analyzer/frame_view/shader_translation.h"

#include <QProcess>

#include "base/text.h"
#include "launch/installation.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr int kTranslatorPollMs = 50;
// More would take seconds to lay out.
constexpr qint64 kMostShaderTextBytes = qint64{8} << 20;

}  // namespace

std::string shader_translator_path() {
  return installation_root() + "/libexec/sightline-shader-text";
}

Result<QString> translate_shader(const ShaderRequest& request, const Progress& progress,
                                 const std::string& translator) {
  const bool wants_glsl = request.language == inspect::ShaderLanguage::kGlsl;
  QProcess process;
  process.start(ui::from_path(translator), wants_glsl ? QStringList{"glsl", ui::to_display(request.stage),
                                                                    ui::to_display(request.entry_point)}
                                                      : QStringList{"spirv"});
  if (!process.waitForStarted(-1))
    return Error{
        concat("Cannot run ", translator, ", which turns shaders into text; install Sightline again.")};
  process.write(request.spirv.data(), static_cast<qint64>(request.spirv.size()));
  process.closeWriteChannel();
  // The translator limits its own time.
  while (process.state() != QProcess::NotRunning) {
    if (progress.cancelled || process.bytesAvailable() > kMostShaderTextBytes) process.kill();
    process.waitForFinished(kTranslatorPollMs);
  }
  if (progress.cancelled) return cancellation();
  if (process.bytesAvailable() > kMostShaderTextBytes)
    return Error{"This shader's text is too long to show; `sightline extract` saves its SPIR-V."};
  if (process.exitStatus() == QProcess::CrashExit) {
    return Error{concat(
        wants_glsl ? "SPIRV-Cross" : "SPIRV-Tools",
        " crashed on this shader, or ran out of time or memory; `sightline extract` saves its SPIR-V.")};
  }
  if (process.exitCode() != 0) return Error{process.readAllStandardError().toStdString()};
  return QString::fromUtf8(process.readAllStandardOutput());
}

}  // namespace sightline::analyzer
