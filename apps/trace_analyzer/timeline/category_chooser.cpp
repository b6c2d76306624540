#include "trace_analyzer/timeline/category_chooser.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>
#include <algorithm>

#include "trace_analyzer/model/category_filter.h"
#include "trace_analyzer/timeline/timeline.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {

CategoryChooser::CategoryChooser(Timeline& timeline, QWidget* parent)
    : QFrame(parent, Qt::Popup),
      timeline_(timeline),
      categories_(filterable_categories(timeline.store())),
      search_(new QLineEdit),
      list_(new QListWidget) {
  setFrameShape(QFrame::StyledPanel);
  // Or a click on the button that opened it would close it and open it again.
  setAttribute(Qt::WA_NoMouseReplay);
  search_->setPlaceholderText("Find; Enter shows only those found");
  search_->setAccessibleName("Find a category");
  list_->setAccessibleName("Categories");
  list_->setUniformItemSizes(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (const std::string& category : categories_) {
    list_->addItem(category.empty() ? "(no category)" : ui::to_display(category));
  }
  auto* all = new QPushButton("&All");
  auto* none = new QPushButton("&None");
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(all);
  buttons->addWidget(none);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 6, 6, 6);
  layout->addWidget(search_);
  layout->addWidget(list_);
  layout->addLayout(buttons);

  connect(search_, &QLineEdit::textChanged, this, &CategoryChooser::narrow_list);
  connect(search_, &QLineEdit::returnPressed, this, &CategoryChooser::show_only_listed);
  connect(all, &QPushButton::clicked, this, [this] { timeline_.hide_categories({}); });
  connect(none, &QPushButton::clicked, this, &CategoryChooser::hide_all);
  connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    std::set<std::string> hidden = timeline_.hidden_categories();
    const std::string& category = categories_[list_->row(item)];
    hidden.erase(category);
    if (item->checkState() == Qt::Unchecked) hidden.insert(category);
    timeline_.hide_categories(std::move(hidden));
  });
  connect(&timeline_, &Timeline::filter_changed, this, &CategoryChooser::follow_timeline);
  follow_timeline();
}

void CategoryChooser::open_under(const QWidget& button) {
  constexpr int kMostRows = 18;
  list_->setFixedHeight(std::clamp(list_->count(), 3, kMostRows) * list_->sizeHintForRow(0) + 6);
  resize(20 * fontMetrics().height(), sizeHint().height());
  const QPoint corner = button.mapToGlobal(QPoint(0, button.height()));
  const QRect room = button.screen()->availableGeometry();
  move(std::min(corner.x(), room.right() - width()), std::min(corner.y(), room.bottom() - height()));
  search_->clear();
  show();
  search_->setFocus();
}

void CategoryChooser::narrow_list() {
  for (int row = 0; row < list_->count(); ++row) {
    list_->setRowHidden(row,
                        !list_->item(row)->text().contains(search_->text().trimmed(), Qt::CaseInsensitive));
  }
}

void CategoryChooser::show_only_listed() {
  std::set<std::string> hidden;
  for (int row = 0; row < list_->count(); ++row) {
    if (list_->isRowHidden(row)) hidden.insert(categories_[row]);
  }
  if (hidden.size() != categories_.size()) timeline_.hide_categories(std::move(hidden));
}

void CategoryChooser::hide_all() {
  timeline_.hide_categories({categories_.begin(), categories_.end()});
}

void CategoryChooser::follow_timeline() {
  const QSignalBlocker quiet(list_);
  for (int row = 0; row < list_->count(); ++row) {
    list_->item(row)->setCheckState(timeline_.hidden_categories().contains(categories_[row]) ? Qt::Unchecked
                                                                                             : Qt::Checked);
  }
}

}  // namespace sightline::analyzer
