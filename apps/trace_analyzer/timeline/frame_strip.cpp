#include "trace_analyzer/timeline/frame_strip.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/model/navigation.h"
#include "trace_analyzer/timeline/scene.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

constexpr int kStripPadding = 8;
// Above the bars, for the marks of hitches.
constexpr int kMarkHeight = 12;
constexpr int kWidestBar = 28;
constexpr int kHitchReach = 4;

// One huge spike must not flatten all the other frames.
int64_t full_scale_of(const Document& document, std::span<const Frame> frames) {
  const FrameStatistics& statistics = document.statistics;
  if (!statistics.p95_ms || !statistics.max_ms)
    return round_step(static_cast<double>(frames.back().cpu.duration()));
  const double wanted = std::min(*statistics.max_ms, 3 * *statistics.p95_ms) * 1e6;
  const int64_t step = 2 * round_step(wanted / 20);
  return (static_cast<int64_t>(wanted) / step + 1) * step;
}

}  // namespace

FrameStrip::FrameStrip(DocumentPtr document, QWidget* parent)
    : QWidget(parent),
      document_(std::move(document)),
      frames_(document_->store.main_frames()->frames),
      full_scale_(full_scale_of(*document_, frames_)) {
  setAccessibleName("Frame times");
  setFixedHeight(5 * fontMetrics().height() + kMarkHeight);
  setCursor(Qt::PointingHandCursor);
}

void FrameStrip::set_visible_time(Interval time) {
  visible_time_ = time;
  update();
}

QRect FrameStrip::plot() const {
  return rect().adjusted(kNameColumnWidth, kMarkHeight, -kStripPadding, -5);
}

int FrameStrip::x_of(size_t index) const {
  const size_t width = std::min<size_t>(std::max(1, plot().width()), frames_.size() * kWidestBar);
  return kNameColumnWidth + static_cast<int>(index * width / frames_.size());
}

int FrameStrip::height_of(int64_t duration) const {
  const double share = std::min(1.0, static_cast<double>(duration) / static_cast<double>(full_scale_));
  return qRound(share * plot().height());
}

void FrameStrip::resizeEvent(QResizeEvent* /*event*/) {
  const auto weight = [&](const Bar& bar) {
    const Frame& frame = frames_[bar.index];
    return std::tuple(bar.is_hitch, frame.counts_in_statistics(), frame.cpu.duration());
  };
  bars_.clear();
  auto hitch = document_->hitches.begin();
  for (size_t i = 0; i < frames_.size(); ++i) {
    const int left = x_of(i);
    const Bar bar{left, std::max(left + 1, x_of(i + 1)), i,
                  hitch != document_->hitches.end() && hitch->index == i};
    if (bar.is_hitch) ++hitch;
    if (bars_.empty() || bars_.back().left != left) {
      bars_.push_back(bar);
    } else if (weight(bar) > weight(bars_.back())) {
      bars_.back() = bar;
    }
  }
}

// Among thin bars, a click beside a hitch is meant for the hitch.
const FrameStrip::Bar* FrameStrip::bar_at(int x) const {
  const Bar* found = nullptr;
  for (const Bar& bar : bars_) {
    const bool under = x >= bar.left && x < bar.right;
    const bool beside = bar.right - bar.left < kHitchReach && std::abs(x - bar.left) <= kHitchReach;
    if (bar.is_hitch && under) return &bar;
    if ((bar.is_hitch && beside) || (under && found == nullptr)) found = &bar;
  }
  return found;
}

bool FrameStrip::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const Bar* bar = bar_at(help->x());
  const auto slice = bar != nullptr ? slice_of_frame(document_->store, bar->index) : std::nullopt;
  const std::string text = slice ? describe_briefly(*document_, *slice) : "";
  QToolTip::showText(help->globalPos(), ui::plain_tooltip(QString::fromStdString(text)), this,
                     QRect(help->x() - 1, 0, 3, height()));
  return true;
}

void FrameStrip::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void FrameStrip::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton)) return;
  if (const Bar* bar = bar_at(event->pos().x())) emit frame_chosen(bar->index);
}

void FrameStrip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  painter.fillRect(0, height() - 1, width(), 1, ui::theme_colors().grid);
  paint_legend(painter);
  for (const Bar& bar : bars_) paint_bar(painter, bar);
  paint_visible_range(painter);
}

void FrameStrip::paint_legend(QPainter& painter) const {
  const int line_height = fontMetrics().height();
  painter.setPen(ui::theme_colors().muted_text);
  for (const int64_t level : {full_scale_, full_scale_ / 2}) {
    const int y = plot().bottom() + 1 - height_of(level);
    painter.fillRect(plot().left(), y, plot().width(), 1, ui::theme_colors().grid);
    painter.drawText(QRect(0, y - line_height / 2, kNameColumnWidth - 4, line_height), Qt::AlignRight,
                     ui::to_display(format_duration(level)));
  }
  const std::pair<ui::Work, const char*> entries[] = {
      {ui::Work::kFrame, "Frame time"}, {ui::Work::kGpu, "GPU busy"}, {ui::Work::kProblem, "Hitch"}};
  painter.setPen(palette().color(QPalette::Text));
  int y = plot().top() + line_height / 2;
  for (const auto& [work, name] : entries) {
    painter.fillRect(kStripPadding, y + line_height / 2 - 4, 8, 8, ui::color_of(work));
    painter.drawText(QRect(kStripPadding + 14, y, kNameColumnWidth, line_height), Qt::AlignVCenter, name);
    y += line_height + 4;
  }
}

void FrameStrip::paint_bar(QPainter& painter, const Bar& bar) const {
  const Frame& frame = frames_[bar.index];
  const int width = bar.right - bar.left - (x_of(1) - x_of(0) >= 4 ? 1 : 0);
  const auto fill = [&](int height, ui::Work work) {
    painter.fillRect(bar.left, plot().bottom() + 1 - height, width, height, ui::color_of(work));
  };
  painter.setOpacity(frame.counts_in_statistics() ? 1 : 0.35);
  const int frame_height = std::max(1, height_of(frame.cpu.duration()));
  const int gpu_height = frame.gpu_busy ? height_of(*frame.gpu_busy) : 0;
  // A frame's GPU work can outlast it. Whichever is shorter goes in front.
  if (gpu_height > frame_height) fill(gpu_height, ui::Work::kGpu);
  fill(frame_height, bar.is_hitch ? ui::Work::kProblem : ui::Work::kFrame);
  if (gpu_height <= frame_height) fill(gpu_height, ui::Work::kGpu);
  painter.setOpacity(1);
  if (!bar.is_hitch) return;
  const double centre = bar.left + width / 2.0;
  const QPointF mark[] = {{centre - 4, 3}, {centre + 4, 3}, {centre, kMarkHeight - 2}};
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(ui::color_of(ui::Work::kProblem));
  painter.drawPolygon(mark, std::size(mark));
  painter.restore();
}

void FrameStrip::paint_visible_range(QPainter& painter) const {
  const auto first = std::partition_point(frames_.begin(), frames_.end(), [&](const Frame& frame) {
    return frame.cpu.end < visible_time_.start;
  });
  const auto last = std::partition_point(
      first, frames_.end(), [&](const Frame& frame) { return frame.cpu.start < visible_time_.end; });
  const int left = x_of(first - frames_.begin());
  const QRect range(left - 1, 1, std::max(2, x_of(last - frames_.begin()) - left), height() - 4);
  QColor tint = palette().color(QPalette::Link);
  painter.setPen(tint);
  tint.setAlpha(44);
  painter.setBrush(tint);
  painter.drawRect(range);
}

}  // namespace sightline::analyzer
