#include "monitor/widgets/launcher_panel.h"

#include <QButtonGroup>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

#include "monitor/widgets/labels.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

struct ModeWords {
  Mode mode;
  const char* title;
  const char* explanation;
};

constexpr ModeWords kModes[] = {
    {Mode::kFrame, "F&rame", "One frame, with the GPU time of each draw"},
    {Mode::kTrace, "&Trace", "Five seconds of CPU calls and GPU passes"},
    {Mode::kStream, "Strea&m", "Every frame from your start to your stop"},
};

QString directory_of(const QString& program) {
  return abbreviate_home(QFileInfo(expand_home(program)).path());
}

}  // namespace

LauncherPanel::LauncherPanel(const LaunchForm& form, const Actions& actions)
    : modes_(new QButtonGroup(this)),
      start_(new QPushButton("&Start")),
      stop_(new QPushButton("Stop")),
      status_(new StatusLine) {
  auto* fields = new QGridLayout;
  fields->setVerticalSpacing(3);
  program_ = add_field(*fields, "&Program", form.program, Browse::kProgram);
  program_->setPlaceholderText("A path, a name such as vkcube, or drop a file");
  arguments_ = add_field(*fields, "&Arguments", form.arguments, Browse::kNothing);
  arguments_->setPlaceholderText("Quoted as in a shell: --level \"first map\"");
  working_directory_ = add_field(*fields, "&Working directory", form.working_directory, Browse::kDirectory);
  working_directory_->setPlaceholderText("The monitor's own");
  capture_directory_ = add_field(*fields, "Capture &directory", form.capture_directory, Browse::kDirectory);
  capture_directory_->setPlaceholderText(abbreviate_home(ui::from_path(capture_directory_of({}))));
  for (QLineEdit* field : {program_, arguments_, working_directory_, capture_directory_}) {
    connect(field, &QLineEdit::returnPressed, this, actions.start);
  }
  connect(capture_directory_, &QLineEdit::textChanged, this, actions.capture_directory_changed);

  start_->setObjectName("start");
  start_->setToolTip("F5");
  start_->setDefault(true);
  stop_->setObjectName("stop");
  stop_->setToolTip("Shift+F5");
  status_->setObjectName("run_status");
  connect(start_, &QPushButton::clicked, this, actions.start);
  connect(stop_, &QPushButton::clicked, this, actions.stop);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(start_, 2);
  buttons->addWidget(stop_, 1);
  for (QPushButton* button : {start_, stop_}) button->setMinimumHeight(2 * fontMetrics().height() + 2);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(make_heading("Launch"));
  layout->addLayout(fields);
  layout->addLayout(make_modes(form.mode));
  layout->addLayout(buttons);
  layout->addWidget(status_);
  setFocusProxy(program_);
}

QLineEdit* LauncherPanel::add_field(QGridLayout& grid, const QString& title, const QString& text,
                                    Browse browse) {
  auto* field = new QLineEdit(text);
  field->setAccessibleName(QString(title).remove('&'));
  field->setObjectName(field->accessibleName());
  // The window takes a dropped file, which a field would insert as a URL.
  field->setAcceptDrops(false);
  QLabel* label = ui::make_plain_label(title);
  label->setBuddy(field);
  const int row = grid.rowCount();
  grid.addWidget(label, row, 0);
  grid.addWidget(field, row + 1, 0, 1, browse == Browse::kNothing ? 2 : 1);
  grid.setRowMinimumHeight(row + 2, 1);
  if (browse == Browse::kNothing) return field;

  auto* button = new QPushButton(browse == Browse::kProgram ? "&Browse…" : "Choose…");
  button->setAccessibleName("Browse for the " + field->accessibleName().toLower());
  connect(button, &QPushButton::clicked, this, [this, field, browse] { browse_for(field, browse); });
  grid.addWidget(button, row + 1, 1);
  return field;
}

void LauncherPanel::browse_for(QLineEdit* field, Browse browse) {
  const bool is_program = browse == Browse::kProgram;
  auto* dialog = new QFileDialog(this, "Choose the " + field->accessibleName().toLower(),
                                 expand_home(is_program ? directory_of(field->text()) : field->text()));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(is_program ? QFileDialog::ExistingFile : QFileDialog::Directory);
  dialog->setOption(QFileDialog::ShowDirsOnly, !is_program);
  connect(dialog, &QFileDialog::fileSelected, this, [this, field, is_program](const QString& path) {
    if (is_program) {
      set_program(path);
    } else {
      field->setText(abbreviate_home(path));
    }
  });
  dialog->open();
}

QLayout* LauncherPanel::make_modes(Mode mode) {
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(3);
  grid->setColumnStretch(1, 1);
  for (const ModeWords& words : kModes) {
    auto* button = new QRadioButton(words.title);
    button->setAccessibleDescription(words.explanation);
    button->setChecked(words.mode == mode);
    modes_->addButton(button, static_cast<int>(words.mode));
    auto* explanation = new StatusLine;
    explanation->show_text(words.explanation, StatusLine::Tone::kMuted);
    const int row = grid->rowCount();
    grid->addWidget(button, row, 0);
    grid->addWidget(explanation, row, 1);
  }
  return grid;
}

LaunchForm LauncherPanel::form() const {
  return {program_->text(), arguments_->text(), working_directory_->text(), capture_directory_->text(),
          static_cast<Mode>(modes_->checkedId())};
}

void LauncherPanel::set_program(const QString& path) {
  const QString directory = working_directory_->text();
  if (directory.isEmpty() || directory == directory_of(program_->text())) {
    working_directory_->setText(directory_of(path));
  }
  program_->setText(abbreviate_home(path));
}

void LauncherPanel::show_state(const State& state) {
  start_->setEnabled(state.can_start);
  stop_->setEnabled(state.can_stop);
  stop_->setText(state.stop_would_kill ? "Kill" : "Stop");
  status_->show_text(state.status, state.failed ? StatusLine::Tone::kError : StatusLine::Tone::kMuted);
}

}  // namespace sightline::monitor
