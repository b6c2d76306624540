#pragma once

#include <QWidget>

#include "trace_analyzer/frame_view/frame_selection.h"
#include "trace_analyzer/model/document.h"
#include "ui/job.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace sightline::analyzer {

class CodeView;

// The shaders of the selected pipeline or command. Nothing is translated while it is hidden.
class ShaderPanel : public QWidget {
 public:
  explicit ShaderPanel(DocumentPtr document);

  void set_selection(inspect::CommandTreePtr tree, FrameSelection selection);

 protected:
  void showEvent(QShowEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const pipeline_meta::Pipeline* pipeline() const;
  QString why_no_shaders() const;
  void load();
  void show_outcome(const QString& message, const QString& about);
  void find(bool forward, bool may_stay);

  DocumentPtr document_;
  inspect::CommandTreePtr tree_;
  uint32_t pipeline_ = inspect::kNone;
  // The stage that the user last asked for, which other pipelines then open on.
  QString wanted_stage_ = "Fragment";
  // Tells what is shown, or on its way.
  QString loaded_;
  ui::Job job_;
  QComboBox* stages_;
  QComboBox* language_;
  QLineEdit* find_;
  QLabel* not_found_;
  QToolButton* copy_;
  CodeView* code_;
  QLabel* about_;
};

}  // namespace sightline::analyzer
