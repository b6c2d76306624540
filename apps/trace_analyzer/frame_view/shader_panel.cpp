#include "trace_analyzer/frame_view/shader_panel.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "trace_analyzer/frame_view/code_view.h"
#include "trace_analyzer/frame_view/frame_controls.h"
#include "trace_analyzer/frame_view/shader_translation.h"
#include "trace_analyzer/model/wording.h"
#include "trace_analyzer/panels/panel_support.h"

namespace sightline::analyzer {

ShaderPanel::ShaderPanel(DocumentPtr document)
    : document_(std::move(document)),
      stages_(make_choice_box("Stage", 10)),
      language_(make_choice_box("Language", 6)),
      find_(new QLineEdit),
      not_found_(make_muted_label("Not found")),
      copy_(make_flat_button("Copy", "Copy all of the text",
                             [this] { QGuiApplication::clipboard()->setText(code_->toPlainText()); })),
      code_(new CodeView),
      about_(make_note_line("About the shader")) {
  // By ShaderLanguage.
  language_->addItems({"GLSL", "SPIR-V"});
  name_widget(*find_, "Find in the shader");
  find_->setPlaceholderText("Find (Ctrl+F)");
  QVBoxLayout* column = make_tight_column(*this);
  QHBoxLayout* tools = add_tool_row(*column);
  tools->addWidget(stages_);
  tools->addWidget(language_);
  tools->addWidget(find_, 1);
  tools->addWidget(not_found_);
  tools->addWidget(copy_);
  column->addWidget(code_, 1);
  column->addWidget(about_);
  not_found_->hide();
  setFocusProxy(code_);

  connect(stages_, &QComboBox::activated, this, [this] {
    wanted_stage_ = stages_->currentText();
    load();
  });
  connect(language_, &QComboBox::activated, this, &ShaderPanel::load);
  connect(find_, &QLineEdit::textChanged, this, [this](const QString& text) {
    code_->set_marked(text);
    find(true, true);
  });
}

const pipeline_meta::Pipeline* ShaderPanel::pipeline() const {
  return pipeline_ == inspect::kNone ? nullptr : tree_->catalog().find(tree_->pipelines()[pipeline_].id);
}

void ShaderPanel::set_selection(inspect::CommandTreePtr tree, FrameSelection selection) {
  if (tree == tree_ && selection.pipeline_in(*tree) == pipeline_) return;
  tree_ = std::move(tree);
  pipeline_ = selection.pipeline_in(*tree_);
  stages_->clear();
  if (const pipeline_meta::Pipeline* shown = pipeline()) {
    for (const pipeline_meta::Stage& stage : shown->stages) {
      const QString name = short_display(stage.stage);
      stages_->addItem(name.left(1).toUpper() + name.mid(1));
    }
  }
  stages_->setCurrentIndex(std::max(0, stages_->findText(wanted_stage_)));
  stages_->setEnabled(stages_->count() != 0);
  if (isVisible()) load();
}

QString ShaderPanel::why_no_shaders() const {
  if (!tree_) return "Reading the frame…";
  if (tree_->pipelines().empty())
    return "This frame names no pipelines. For shaders, launch the program in Frame mode and capture a frame "
           "that draws or dispatches.";
  if (pipeline_ == inspect::kNone) return "Select a draw, a dispatch or a pipeline to see its shaders.";
  const pipeline_meta::Pipeline* shown = pipeline();
  return shown != nullptr && !shown->note.empty() ? short_display(shown->note)
                                                  : "The capture does not hold this shader.";
}

void ShaderPanel::load() {
  const pipeline_meta::Stage* stage =
      stages_->count() != 0 ? &pipeline()->stages[stages_->currentIndex()] : nullptr;
  const std::string_view spirv =
      stage != nullptr ? tree_->catalog().spirv_of(stage->shader) : std::string_view();
  if (spirv.empty()) {
    job_.cancel();
    loaded_.clear();
    return show_outcome(why_no_shaders(), {});
  }
  const ShaderRequest request{spirv, static_cast<inspect::ShaderLanguage>(language_->currentIndex()),
                              stage->stage, stage->entry_point};
  const std::string_view name = tree_->catalog().shader_name_of(stage->shader);
  const QString about = short_display(concat(name, name.empty() ? "" : " · ", stage->entry_point, " · ",
                                             grouped_count_of(spirv.size(), "byte"), " · ")) +
                        QString::number(stage->shader, 16).rightJustified(16, '0');
  // Pipelines share shaders, and the place in the text should survive a step from one to the next.
  const QString identity = about + stages_->currentText() + language_->currentText();
  if (std::exchange(loaded_, identity) == identity) return;
  show_outcome("Translating…", about);
  job_.start(
      [document = document_, request](Progress& progress) { return translate_shader(request, progress); },
      [this, about, language = request.language](const Result<QString>& text) {
        if (!text) return show_outcome(short_display(text.error().message), about);
        code_->show_code(*text, language);
        copy_->setEnabled(true);
        find(true, true);
      });
}

void ShaderPanel::show_outcome(const QString& message, const QString& about) {
  code_->show_message(message);
  about_->setText(about);
  copy_->setEnabled(false);
  not_found_->hide();
}

void ShaderPanel::find(bool forward, bool may_stay) {
  not_found_->setVisible(!code_->find_marked(forward, may_stay) && !find_->text().isEmpty());
}

void ShaderPanel::showEvent(QShowEvent* /*event*/) {
  load();
}

void ShaderPanel::keyPressEvent(QKeyEvent* event) {
  const bool is_enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (event->matches(QKeySequence::Find)) {
    find_->setFocus();
    find_->selectAll();
  } else if (event->key() == Qt::Key_F3 || (is_enter && find_->hasFocus())) {
    find(!event->modifiers().testFlag(Qt::ShiftModifier), false);
  } else if (event->key() == Qt::Key_Escape && find_->hasFocus()) {
    find_->clear();
    code_->setFocus();
  } else {
    event->ignore();
  }
}

}  // namespace sightline::analyzer
