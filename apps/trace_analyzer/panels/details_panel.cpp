#include "trace_analyzer/panels/details_panel.h"

#include <QEvent>
#include <QTextTable>

#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

constexpr int kPanelMargin = 10;
// Longer values go below their name, at full width.
constexpr size_t kLongestInColumn = 40;

QTextCharFormat colored(const QColor& color) {
  QTextCharFormat format;
  format.setForeground(color);
  return format;
}

QTextCharFormat bold(double point_size) {
  QTextCharFormat format;
  format.setFontWeight(QFont::Bold);
  format.setFontPointSize(point_size);
  return format;
}

// Appends a row of one wide cell.
void add_wide_row(QTextTable& table, const std::string& text, const QTextCharFormat& format, int space) {
  const int row = table.rows() - 1;
  table.appendRows(1);
  table.mergeCells(row, 0, 1, 2);
  QTextTableCell cell = table.cellAt(row, 0);
  QTextTableCellFormat padding = cell.format().toTableCellFormat();
  padding.setTopPadding(space);
  cell.setFormat(padding);
  cell.firstCursorPosition().insertText(ui::to_display(text), format);
}

}  // namespace

DetailsPanel::DetailsPanel(QWidget* parent) : QTextBrowser(parent) {
  setAccessibleName("Details");
  setFrameShape(QFrame::NoFrame);
  setMinimumWidth(220);
  setOpenLinks(false);
  document()->setDocumentMargin(kPanelMargin);
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& address) {
    if (const size_t link = address.fragment().toUInt(); link < links_.size())
      emit slice_chosen(links_[link]);
  });
}

void DetailsPanel::show_description(Description description) {
  description_ = std::move(description);
  rebuild();
}

void DetailsPanel::changeEvent(QEvent* event) {
  QTextBrowser::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) rebuild();
}

void DetailsPanel::rebuild() {
  clear();
  links_.clear();
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  cursor.insertText(ui::to_display(description_.title), bold(font().pointSizeF() * 1.3));

  QTextTableFormat format;
  format.setBorder(0);
  format.setCellSpacing(0);
  format.setCellPadding(2);
  format.setLeftMargin(-2);
  format.setColumnWidthConstraints(
      {QTextLength(QTextLength::PercentageLength, 42), QTextLength(QTextLength::PercentageLength, 58)});
  // The last row is always an empty one, from which the next takes its shape.
  QTextTable& table = *cursor.insertTable(1, 2, format);
  add_wide_row(table, description_.subtitle, colored(ui::theme_colors().muted_text), 2);
  QTextCharFormat caution;
  caution.setBackground(ui::theme_colors().warning_background);
  for (const std::string& text : description_.cautions) add_wide_row(table, text, caution, kPanelMargin);
  for (const Section& section : description_.sections) {
    add_wide_row(table, section.heading, bold(font().pointSizeF()), kPanelMargin + 4);
    for (const Property& property : section.properties) add_property(table, property);
  }
  cursor.endEditBlock();
  moveCursor(QTextCursor::Start);
}

void DetailsPanel::add_property(QTextTable& table, const Property& property) {
  QTextCharFormat format;
  if (property.link) {
    format = colored(palette().color(QPalette::Link));
    format.setFontUnderline(true);
    format.setAnchor(true);
    format.setAnchorHref("#" + QString::number(links_.size()));
    links_.push_back(*property.link);
  }
  if (property.name.empty() || property.value.size() > kLongestInColumn) {
    if (!property.name.empty()) add_wide_row(table, property.name, colored(ui::theme_colors().muted_text), 2);
    return add_wide_row(table, property.value, format, 2);
  }
  const int row = table.rows() - 1;
  table.appendRows(1);
  table.cellAt(row, 0).firstCursorPosition().insertText(ui::to_display(property.name),
                                                        colored(ui::theme_colors().muted_text));
  table.cellAt(row, 1).firstCursorPosition().insertText(ui::to_display(property.value), format);
}

}  // namespace sightline::analyzer
