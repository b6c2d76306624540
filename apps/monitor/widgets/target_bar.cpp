#include "monitor/widgets/target_bar.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>

#include "monitor/model/capture_state.h"
#include "monitor/model/target_list.h"
#include "monitor/widgets/labels.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

using Tone = StatusLine::Tone;

constexpr int kProgressSteps = 1000;

QString title_of(const Target& target) {
  const pb::ipc::Hello& hello = target.client().hello();
  return ui::to_display(hello.program()) +
         QString(target.is_alive() ? " (PID %1)" : " (PID %1, ended)").arg(hello.pid());
}

QString devices_of(const Target& target) {
  QStringList names;
  for (const std::string& name : target.client().target_status().devices()) names += ui::to_display(name);
  names.removeDuplicates();
  return names.join(", ");
}

}  // namespace

TargetBar::TargetBar(TargetList& targets)
    : targets_(targets),
      selector_(new QComboBox),
      devices_(new StatusLine),
      button_(new QPushButton),
      status_(new StatusLine),
      key_hint_(new StatusLine),
      progress_(new QProgressBar) {
  selector_->setObjectName("targets");
  selector_->setPlaceholderText("None running");
  selector_->setMinimumContentsLength(28);
  selector_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(selector_, &QComboBox::activated, this,
          [this](int index) { targets_.select(ui::to_path(selector_->itemData(index).toString())); });

  button_->setObjectName("capture");
  button_->setMinimumWidth(fontMetrics().horizontalAdvance("Capture Stream") + 48);
  button_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  button_->setMinimumHeight(2 * fontMetrics().height() + 8);
  connect(button_, &QPushButton::clicked, this, [this] {
    if (Target* target = targets_.selected()) target->toggle_capture();
  });
  status_->setObjectName("capture_status");
  key_hint_->setObjectName("key_hint");
  progress_->setAccessibleName("Capture progress");
  progress_->setTextVisible(false);
  progress_->setFixedSize(12 * fontMetrics().height(), fontMetrics().height() * 2 / 3);

  auto* choice = new QHBoxLayout;
  choice->addWidget(make_heading("Tar&get", selector_));
  choice->addWidget(selector_);
  choice->addWidget(devices_, 1);
  auto* first_line = new QHBoxLayout;
  first_line->addWidget(status_, 1);
  first_line->addWidget(progress_);
  auto* lines = new QVBoxLayout;
  lines->setSpacing(0);
  lines->addLayout(first_line);
  lines->addWidget(key_hint_);
  auto* capture = new QHBoxLayout;
  capture->setSpacing(12);
  capture->addWidget(button_);
  capture->addLayout(lines, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addLayout(choice);
  layout->addLayout(capture);
}

void TargetBar::refresh() {
  refresh_selector();
  refresh_capture();
}

void TargetBar::refresh_selector() {
  const std::vector<const Target*> listed = targets_.listed();
  const int count = static_cast<int>(listed.size());
  while (selector_->count() > count) selector_->removeItem(selector_->count() - 1);
  while (selector_->count() < count) selector_->addItem(QString());
  for (int i = 0; i < count; ++i) {
    const Target* target = listed[static_cast<size_t>(i)];
    selector_->setItemText(i, title_of(*target));
    selector_->setItemData(i, ui::from_path(target->client().address().socket_path));
    if (target == targets_.selected() && selector_->currentIndex() != i) selector_->setCurrentIndex(i);
  }
  selector_->setEnabled(count > 0);
  const Target* selected = targets_.selected();
  devices_->show_text(selected != nullptr ? devices_of(*selected) : QString(), Tone::kMuted);
}

void TargetBar::refresh_capture() {
  const Target* target = targets_.selected();
  const CaptureState state =
      target != nullptr
          ? capture_state_of(*target)
          : CaptureState{.status = "Nothing to capture yet",
                         .key_hint = "Programs started here or with sightline run appear by themselves."};
  button_->setText(QString::fromStdString(state.button));
  button_->setEnabled(state.button_enabled);
  status_->show_text(ui::to_display(state.status), state.failed ? Tone::kError : Tone::kNormal);
  key_hint_->show_text(ui::to_display(state.key_hint), Tone::kMuted);
  progress_->setVisible(state.in_progress);
  progress_->setMaximum(state.in_progress && !state.fraction ? 0 : kProgressSteps);
  progress_->setValue(qRound(state.fraction.value_or(0) * kProgressSteps));
}

}  // namespace sightline::monitor
