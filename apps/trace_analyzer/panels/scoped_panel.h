#pragma once

#include <QWidget>

#include "analysis/scope.h"
#include "trace_analyzer/model/document.h"
#include "ui/job.h"

class QHBoxLayout;
class QLabel;
class QToolButton;

namespace sightline::analyzer {

// Shows something that a worker works out from the selected range and the filters, under a line that says
// what it covers. Old figures never stand under a new heading.
class ScopedPanel : public QWidget {
  Q_OBJECT

 public:
  // A lazy panel waits until it is seen.
  void set_scope(const Scope& scope, bool lazily);
  const Scope& scope() const { return scope_; }

 protected:
  ScopedPanel(DocumentPtr document, QWidget* parent);

  // Starts the job, whose result ends in a call of show_heading().
  virtual void start() = 0;
  virtual void clear(const QString& placeholder) = 0;
  void show_heading(const QString& detail);
  void set_body(QWidget* body);
  void add_tool(QWidget* tool);
  void showEvent(QShowEvent* event) override;

  const DocumentPtr& document() const { return document_; }
  ui::Job& job() { return job_; }
  const ui::Job& job() const { return job_; }

 private:
  void restart();
  void withdraw_figures(const QString& placeholder);

  DocumentPtr document_;
  Scope scope_;
  bool waiting_to_be_seen_ = false;
  ui::Job job_;
  QHBoxLayout* tools_;
  QLabel* heading_;
  QToolButton* retry_;
};

}  // namespace sightline::analyzer
