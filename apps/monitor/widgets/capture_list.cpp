#include "monitor/widgets/capture_list.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QPushButton>

#include "monitor/widgets/hinted_table.h"
#include "monitor/widgets/labels.h"
#include "ui/plain_text.h"

namespace sightline::monitor {

CaptureList::CaptureList(std::function<void(const QString&)> open)
    : open_(std::move(open)),
      table_(new HintedTable({"Name", "Size"})),
      open_button_(new QPushButton("Ope&n in Analyzer")) {
  table_->setObjectName("captures");
  table_->setAccessibleName("Captures");
  table_->set_hint("No captures yet. Start a program, then press Capture or the key in its window.");
  open_button_->setEnabled(false);
  connect(table_, &QTreeWidget::itemActivated, this, [this] { open_current(); });
  connect(table_, &QTreeWidget::currentItemChanged, this,
          [this] { open_button_->setEnabled(can_open_current()); });
  connect(open_button_, &QPushButton::clicked, this, [this] { open_current(); });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(make_heading("Capt&ures", table_));
  layout->addWidget(table_);
  layout->addWidget(open_button_);
}

void CaptureList::show_captures(const std::vector<CaptureFile>& captures, const QStringList& unfinished) {
  if (captures == captures_ && unfinished == unfinished_) return;
  const auto is_newest = [&](const CaptureFile& known) { return known.path == captures.front().path; };
  const bool has_new = !captures.empty() && std::none_of(captures_.begin(), captures_.end(), is_newest);
  const QString current = has_new ? captures.front().path : current_path();
  captures_ = captures;
  unfinished_ = unfinished;

  table_->set_row_count(static_cast<int>(captures.size()));
  for (int i = 0; i < table_->topLevelItemCount(); ++i) {
    const CaptureFile& capture = captures[static_cast<size_t>(i)];
    QTreeWidgetItem* row = table_->topLevelItem(i);
    row->setText(0, ui::to_display(QFileInfo(capture.path).completeBaseName().toStdString()));
    row->setToolTip(
        0, ui::plain_tooltip(capture.path + '\n' + capture.modified.toString("yyyy-MM-dd HH:mm:ss")));
    row->setText(
        1, unfinished.contains(capture.path) ? "recording" : locale().formattedDataSize(capture.bytes, 1));
    if (capture.path == current && table_->currentItem() != row) table_->setCurrentItem(row);
  }
  open_button_->setEnabled(can_open_current());
}

QString CaptureList::current_path() const {
  const auto row = static_cast<size_t>(table_->currentIndex().row());
  return row < captures_.size() ? captures_[row].path : QString();
}

bool CaptureList::can_open_current() const {
  return !current_path().isEmpty() && !unfinished_.contains(current_path());
}

void CaptureList::open_current() const {
  if (can_open_current()) open_(current_path());
}

}  // namespace sightline::monitor
