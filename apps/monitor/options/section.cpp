#include "monitor/options/section.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QWheelEvent>

#include "monitor/widgets/fields.h"
#include "monitor/widgets/labels.h"

namespace sightline::monitor {
namespace {

// Scrolling the page must not change the values that pass under the pointer.
template <class Control>
class WheelOnlyWithFocus : public Control {
 public:
  WheelOnlyWithFocus() { Control::setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override {
    Control::hasFocus() ? Control::wheelEvent(event) : event->ignore();
  }
};

}  // namespace

QDoubleSpinBox* make_number(const NumberRange& range, double value, std::function<void(double)> set) {
  auto* box = new WheelOnlyWithFocus<QDoubleSpinBox>;
  box->setDecimals(range.decimals);
  box->setRange(range.smallest, range.largest);
  box->setSuffix(range.unit);
  box->setSpecialValueText(range.smallest_means);
  box->setValue(value);
  box->setKeyboardTracking(false);
  box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
  QObject::connect(box, &QDoubleSpinBox::valueChanged, box, std::move(set));
  return box;
}

QComboBox* make_choice(const QStringList& choices, int index, std::function<void(int)> set) {
  auto* box = new WheelOnlyWithFocus<QComboBox>;
  box->addItems(choices);
  box->setCurrentIndex(index);
  QObject::connect(box, &QComboBox::currentIndexChanged, box, std::move(set));
  return box;
}

Section::Section(Changed changed) : changed_(std::move(changed)), grid_(new QGridLayout) {
  const int digit = fontMetrics().horizontalAdvance('0');
  grid_->setHorizontalSpacing(2 * digit);
  grid_->setVerticalSpacing(8);
  grid_->setColumnMinimumWidth(0, 16 * digit);
  grid_->setColumnMinimumWidth(1, 22 * digit);
  grid_->setColumnMinimumWidth(2, 16 * digit);
  grid_->setColumnStretch(2, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(digit, 0, digit, 0);
  layout->addLayout(grid_);
  layout->addStretch(1);
}

void Section::add_heading(const QString& title, const QString& scope) {
  auto* line = new QHBoxLayout;
  line->setContentsMargins(0, grid_->count() == 0 ? 0 : fontMetrics().height(), 0, 0);
  line->setSpacing(12);
  line->addWidget(make_heading(title));
  line->addWidget(new Note(scope), 1);
  grid_->addLayout(line, grid_->rowCount(), 0, 1, 3);
}

Note* Section::add_row(const QString& title, QWidget* control, const QString& note) {
  const int row = grid_->rowCount();
  if (title.isEmpty()) {
    grid_->addWidget(control, row, 0, 1, 2);
  } else {
    grid_->addWidget(make_title(title, control), row, 0);
    grid_->addWidget(control, row, 1);
  }
  control->setAccessibleDescription(note);
  auto* label = new Note(note);
  grid_->addWidget(label, row, 2);
  return label;
}

void Section::add_wide(QWidget* widget) {
  grid_->addWidget(widget, grid_->rowCount(), 0, 1, 3);
}

QCheckBox* Section::add_check(const QString& title, bool value, const std::function<void(bool)>& set,
                              const QString& note) {
  auto* box = new QCheckBox(title);
  name_after(box, title);
  box->setChecked(value);
  connect(box, &QCheckBox::toggled, box, reporting(set));
  add_row({}, box, note);
  return box;
}

QCheckBox* Section::add_check(const QString& title, bool& value, const QString& note) {
  return add_check(
      title, value, [&value](bool on) { value = on; }, note);
}

void Section::add_toggle(const QString& title, Toggle& value, const QString& note) {
  add_check(
      title, value == Toggle::kOn, [&value](bool on) { value = on ? Toggle::kOn : Toggle::kOff; }, note);
}

void Section::add_text(const QString& title, const QString& placeholder, std::string& value,
                       const QString& note) {
  auto* field = new QLineEdit(QString::fromStdString(value));
  field->setPlaceholderText(placeholder);
  field->setCursorPosition(0);
  // At each letter, so that F5 starts a launch with what is typed.
  connect(field, &QLineEdit::textChanged, field, [&value, changed = changed_](const QString& text) {
    value = text.trimmed().toStdString();
    changed();
  });
  add_row(title, field, note);
}

void Section::add_choice(const QString& title, const QStringList& choices, int index,
                         const std::function<void(int)>& set, const QString& note) {
  add_row(title, make_choice(choices, index, reporting(set)), note);
}

void Section::add_number(const QString& title, const NumberRange& range, double value,
                         const std::function<void(double)>& set, const QString& note) {
  add_row(title, make_number(range, value, reporting(set)), note);
}

void Section::add_count(const QString& title, const NumberRange& range, uint64_t& value,
                        const QString& note) {
  add_number(
      title, range, static_cast<double>(value),
      [&value](double number) { value = static_cast<uint64_t>(number); }, note);
}

}  // namespace sightline::monitor
