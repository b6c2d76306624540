#pragma once

#include <QWidget>
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "inspect/images/captured_images.h"
#include "trace_analyzer/frame_view/frame_selection.h"
#include "trace_analyzer/model/document.h"
#include "ui/job.h"

class QLabel;
class QLineEdit;
class QTabBar;
class QToolButton;
class QVBoxLayout;

namespace sightline::analyzer {

class ImageCanvas;

// The attachments after the selected pass, and the frame's presented images. They are decoded on a worker,
// and not while it is hidden.
class ImagePanel : public QWidget {
 public:
  ImagePanel(DocumentPtr document, std::vector<CapturedImage> images);

  void set_selection(const inspect::CommandTree& tree, FrameSelection selection);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Rendered;
  enum class Mapping : uint8_t { kDefault, kAsChosen, kUsedRange };

  void add_mapping_tools(QVBoxLayout& column);
  void list(std::vector<const CapturedImage*> images);
  void load();
  void render_image(Mapping mapping);
  void show_rendered(const Rendered& rendered);
  void read_channels();
  void read_range();
  void show_mapping();
  void describe_pixel();

  DocumentPtr document_;
  std::vector<CapturedImage> images_;
  // By tab.
  std::vector<const CapturedImage*> listed_;
  // Of the pass whose attachments are listed.
  QString pass_name_;
  // The tab that the user last chose, which other passes then open on.
  QString wanted_title_;
  const CapturedImage* shown_ = nullptr;
  std::shared_ptr<const Pixels> pixels_;
  PixelMapping mapping_;
  // What the user sets stays for further images with this format and aspect.
  std::optional<std::pair<uint32_t, Aspect>> mapping_chosen_for_;
  ui::Job job_;
  QTabBar* tabs_;
  QWidget* tools_;
  std::array<QToolButton*, 4> channels_{};
  QLineEdit* low_;
  QLineEdit* high_;
  QToolButton* srgb_ = nullptr;
  QLabel* zoom_;
  ImageCanvas* canvas_;
  QLabel* value_;
  QLabel* about_;
};

}  // namespace sightline::analyzer
