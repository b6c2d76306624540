#pragma once

#include <QLineEdit>
#include <optional>

namespace sightline::monitor {

// A trigger's expression, checked as it is typed. The place of a mistake is marked.
class ExpressionField : public QLineEdit {
 public:
  explicit ExpressionField(const QString& expression);

  // Empty while the expression is right, or has not been begun.
  const QString& mistake() const { return mistake_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void check();

  QString mistake_;
  std::optional<qsizetype> place_;
};

}  // namespace sightline::monitor
