#pragma once

#include <QWidget>

#include "monitor/model/output_lines.h"

class QPlainTextEdit;

namespace sightline::monitor {

// The last lines that the launched program wrote.
class OutputPane : public QWidget {
 public:
  OutputPane();

  void clear();
  void append(std::string_view bytes);
  // Shows what was appended, unless the last call was so recent that a flood would slow the window.
  void refresh(int64_t now);

 private:
  QPlainTextEdit* view_;
  OutputLines lines_;
  bool changed_ = false;
  int64_t next_refresh_ = 0;
};

}  // namespace sightline::monitor
