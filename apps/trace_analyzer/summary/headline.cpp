#include "trace_analyzer/summary/headline.h"

#include <QAbstractButton>
#include <QPainter>

#include "analysis/conclusions.h"
#include "trace_analyzer/model/wording.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

class Headline : public QAbstractButton {
 public:
  explicit Headline(const Document& document) : verdict_(document.conclusions->verdict.verdict) {
    const Conclusions& conclusions = *document.conclusions;
    QStringList parts;
    if (const size_t count = document.hitches.size(); count != 0)
      parts << ui::to_display(grouped(count) + (count == 1 ? " hitch" : " hitches"));
    if (conclusions.findings && !conclusions.findings->empty())
      parts << ui::to_display(grouped_count_of(conclusions.findings->size(), "finding"));
    parts << ui::to_display(conclusions.verdict.evidence);
    setText(parts.join("  ·  "));
    setObjectName("Headline");
    setToolTip(ui::plain_tooltip(ui::to_display(conclusions.verdict.advice) + "\nClick for the summary."));
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont bold = font();
    bold.setBold(true);
    const QString label = ui::to_display(verdict_ == Verdict::kUnknown ? "No verdict" : label_of(verdict_));
    const int line = fontMetrics().height();
    const QRect chip(line, (height() - line) / 2 - 1, QFontMetrics(bold).horizontalAdvance(label) + line,
                     line + 2);
    const QColor color = ui::color_of(verdict_);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(chip, 3, 3);
    const QRect rest = rect().adjusted(chip.right() + line / 2, 0, -line / 2, 0);
    painter.setPen(palette().color(QPalette::WindowText));
    painter.drawText(rest, Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, rest.width()));
    painter.setFont(bold);
    painter.setPen(ui::text_color_on(color));
    painter.drawText(chip, Qt::AlignCenter, label);
  }

 private:
  Verdict verdict_;
};

}  // namespace

QWidget* make_headline(const ViewContext& context) {
  auto* headline = new Headline(*context.document);
  QObject::connect(headline, &QAbstractButton::clicked, [show = context.show] { show(View::kSummary); });
  return headline;
}

}  // namespace sightline::analyzer
