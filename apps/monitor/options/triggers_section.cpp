#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QGridLayout>
#include <QPushButton>
#include <map>

#include "monitor/options/expression_field.h"
#include "monitor/options/section.h"
#include "monitor/widgets/fields.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

// As many as the layer takes.
constexpr size_t kMostTriggerRows = 32;

class TriggerRow : public QFrame {
 public:
  TriggerRow(const TriggerEntry& entry, Changed changed, std::function<void()> remove)
      : entry_(entry),
        changed_(std::move(changed)),
        expression_(new ExpressionField(QString::fromStdString(entry.trigger.expression))),
        note_(new Note) {
    setFrameShape(QFrame::StyledPanel);
    setFocusProxy(expression_);
    expression_->setAccessibleName("Expression");
    note_->setObjectName("trigger_note");
    connect(expression_, &QLineEdit::textChanged, this, [this] { show_note(); });
    // Not as it is typed: on the way to "> 33" lies "> 3", which would fire.
    connect(expression_, &QLineEdit::editingFinished, this, [this] {
      entry_.trigger.expression = expression_->text().toStdString();
      report();
    });

    auto* first = new QHBoxLayout;
    first->addWidget(make_check("When", entry_.enabled));
    first->addWidget(expression_, 1);
    first->addWidget(make_button("Remove", std::move(remove)));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->addLayout(first);
    layout->addWidget(note_);
    layout->addLayout(make_consequences());
    show_note();
  }

  const TriggerEntry& entry() const { return entry_; }

 private:
  QLayout* make_consequences() {
    Trigger& trigger = entry_.trigger;
    QComboBox* action = make_choice({"Trace", "Flight recording", "Frame", "Stream"},
                                    static_cast<int>(trigger.action), [this](int index) {
                                      entry_.trigger.action = static_cast<TriggerAction>(index);
                                      report();
                                    });
    action->setAccessibleName("Action");
    QDoubleSpinBox* cooldown =
        make_number({0, 3600, 1, " s", {}}, trigger.cooldown_seconds, [this](double seconds) {
          entry_.trigger.cooldown_seconds = seconds;
          report();
        });
    cooldown->setToolTip("From the end of its capture until it may fire again");
    QDoubleSpinBox* limit = make_number({0, 999, 0, {}, "None"}, trigger.limit, [this](double files) {
      entry_.trigger.limit = static_cast<uint32_t>(files);
      report();
    });
    limit->setToolTip("The most files that it makes in one process");
    QCheckBox* quits = make_check("Then quit", trigger.quits);
    quits->setToolTip("Ends the program once the last file is saved; with no limit, the first");
    connect(quits, &QCheckBox::toggled, this, [this, limit](bool on) {
      if (on && entry_.trigger.limit == Trigger().limit) limit->setValue(1);
    });

    auto* line = new QHBoxLayout;
    line->addWidget(ui::make_plain_label("Save"));
    line->addWidget(action);
    for (const auto& [title, box] : {std::pair("Cool-down", cooldown), std::pair("File limit", limit)}) {
      line->addWidget(make_title(title, box));
      line->addWidget(box);
    }
    line->addWidget(quits);
    line->setSpacing(8);
    line->addStretch();
    return line;
  }

  QCheckBox* make_check(const QString& title, bool& value) {
    auto* box = new QCheckBox(title);
    name_after(box, title);
    box->setChecked(value);
    connect(box, &QCheckBox::toggled, this, [this, &value](bool on) {
      value = on;
      report();
    });
    return box;
  }

  void report() {
    show_note();
    changed_();
  }

  void show_note() {
    if (!expression_->mistake().isEmpty()) {
      note_->show_text(expression_->mistake(), true);
    } else if (expression_->text().isEmpty()) {
      note_->show_text("Type a condition, with the names below.", false);
    } else if (expression_->text().toStdString() != entry_.trigger.expression) {
      note_->show_text("Press Enter to apply it.", false);
    } else {
      note_->show_text(entry_.enabled ? "In use." : "Switched off.", false);
    }
  }

  TriggerEntry entry_;
  Changed changed_;
  ExpressionField* expression_;
  Note* note_;
};

QWidget* make_expression_reference() {
  auto* reference = new QWidget;
  auto* grid = new QGridLayout(reference);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setHorizontalSpacing(16);
  grid->setVerticalSpacing(2);
  grid->setColumnStretch(1, 1);
  const auto add = [grid](std::string_view name, std::string_view meaning) {
    QLabel* label = ui::make_plain_label(ui::to_display(name));
    label->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    const int row = grid->rowCount();
    grid->addWidget(label, row, 0, Qt::AlignTop);
    grid->addWidget(new Note(ui::to_display(meaning)), row, 1);
  };
  add("hitch", "The frame is much slower than the 19 around it");
  for (const MetricSpec& spec : metric_specs()) add(spec.name, spec.description);
  return reference;
}

class TriggersSection : public Section {
 public:
  TriggersSection(std::vector<TriggerEntry>& entries, const Changed& changed)
      : Section(changed), entries_(entries), report_(changed), list_(new QVBoxLayout) {
    add_heading("Triggers", kAppliesAtOnce);
    auto* holder = new QWidget;
    holder->setLayout(list_);
    list_->setContentsMargins(0, 0, 0, 0);
    add_ = make_button("&Add a Trigger", [this] {
      add_trigger({})->setFocus();
      collect();
    });
    add_row({}, add_,
            "A trigger takes a capture when a frame meets its condition. A trace holds the time before too.");
    add_wide(holder);
    for (const TriggerEntry& entry : entries) add_trigger(entry);
    add_->setEnabled(rows_.size() < kMostTriggerRows);
    add_heading("Names", "Join them with arithmetic, comparisons, && || ! and min(a, b) or max(a, b).");
    add_wide(make_expression_reference());
  }

 private:
  TriggerRow* add_trigger(const TriggerEntry& entry) {
    const int id = ++last_id_;
    auto* row = new TriggerRow(
        entry, [this] { collect(); }, [this, id] { remove_trigger(id); });
    rows_[id] = row;
    list_->addWidget(row);
    row->show();
    return row;
  }

  void remove_trigger(int id) {
    TriggerRow* row = rows_.at(id);
    rows_.erase(id);
    collect();
    add_->setFocus();
    row->hide();
    row->deleteLater();
  }

  void collect() {
    entries_.clear();
    for (const auto& [id, row] : rows_) entries_.push_back(row->entry());
    add_->setEnabled(rows_.size() < kMostTriggerRows);
    report_();
  }

  std::vector<TriggerEntry>& entries_;
  Changed report_;
  QVBoxLayout* list_;
  QPushButton* add_;
  std::map<int, TriggerRow*> rows_;
  int last_id_ = 0;
};

}  // namespace

Section* make_triggers_section(Preferences& preferences, const Changed& changed) {
  return new TriggersSection(preferences.triggers, changed);
}

}  // namespace sightline::monitor
