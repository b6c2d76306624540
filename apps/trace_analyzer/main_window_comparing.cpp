// The window's part in comparisons: choosing the two captures, and the tab that holds the result.
#include <QFileDialog>
#include <QPointer>
#include <QTabWidget>

#include "trace_analyzer/capture_page.h"
#include "trace_analyzer/capture_tab.h"
#include "trace_analyzer/comparison/comparison_view.h"
#include "trace_analyzer/file_lists.h"
#include "trace_analyzer/main_window.h"
#include "trace_analyzer/timeline/timeline_pane.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {

void MainWindow::choose_file_to_compare() {
  const QString changed = current_tab()->path();
  auto* dialog =
      new QFileDialog(this, "Choose the Base to Compare With", QFileInfo(changed).path(), kOpenableFiles);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, changed](const QString& base) { compare(base, changed); });
  dialog->open();
}

void MainWindow::compare(const QString& base_path, const QString& changed_path) {
  open_then(changed_path, [this, base_path](const DocumentPtr& changed) {
    open_then(base_path, [this, changed](const DocumentPtr& base) { add_comparison(base, changed); });
  });
}

void MainWindow::open_then(const QString& path, const std::function<void(const DocumentPtr&)>& use) {
  open(path);
  CaptureTab* tab = current_tab();
  if (!tab->is_loading()) return use(tab->document());
  // It lives as long as this load does, so that a later reload compares nothing.
  auto* waiter = new QObject(tab);
  connect(tab, &CaptureTab::load_failed, waiter, &QObject::deleteLater);
  connect(tab, &CaptureTab::loaded, waiter, [tab, use, waiter] {
    waiter->deleteLater();
    use(tab->document());
  });
}

void MainWindow::add_comparison(const DocumentPtr& base, const DocumentPtr& changed) {
  const auto shown = std::make_shared<QPointer<QWidget>>();
  const auto swap = [this, base, changed, shown] {
    add_comparison(changed, base);
    close_tab_soon(*shown);
  };
  *shown = make_comparison_view(
      {base, changed, [this](const DocumentPtr& document, SliceRef slice) { reveal(document, slice); },
       swap});
  const QString from = ui::from_path(base->path);
  const QString to = ui::from_path(changed->path);
  add_closable_tab(*shown, QFileInfo(from).fileName() + " → " + QFileInfo(to).fileName(),
                   "Base: " + from + "\nNew: " + to);
  tabs_->setCurrentWidget(*shown);
}

// The capture's tab may have been closed or reloaded since, and the slice is of this document only.
void MainWindow::reveal(const DocumentPtr& document, SliceRef slice) {
  CaptureTab* found = nullptr;
  for (CaptureTab* tab : capture_tabs()) {
    if (tab->document() == document && !tab->is_loading()) found = tab;
  }
  if (found == nullptr) {
    found = add_tab(ui::from_path(document->path));
    found->show_document(document);
  }
  tabs_->setCurrentWidget(found);
  if (CapturePage* page = found->page()) {
    page->show_view(View::kTimeline);
    page->timeline().reveal_slice(slice);
  }
}

}  // namespace sightline::analyzer
