#include "trace_analyzer/timeline/overview_painter.h"

#include <QWidget>
#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {
namespace {

constexpr int kStripPadding = 8;
// Above the bars for the marks of hitches, and below them for those of a search.
constexpr int kHeadroom = 11;
constexpr int kFootroom = 7;
constexpr int kWidestBar = 28;
constexpr int kHitchReach = 4;

// One huge spike must not flatten all the other frames.
int64_t full_scale_of(const FrameStatistics& statistics, const std::vector<Frame>& frames) {
  if (!statistics.p95_ms || !statistics.max_ms)
    return round_step(static_cast<double>(frames.back().cpu.duration()));
  const double wanted = std::min({*statistics.max_ms, 3 * *statistics.p95_ms, 8 * *statistics.p50_ms}) * 1e6;
  const int64_t step = 2 * round_step(wanted / 20);
  return (static_cast<int64_t>(wanted) / step + 1) * step;
}

}  // namespace

void OverviewPainter::paint(const QWidget& strip) {
  const int left = timeline_.scene().name_width;
  const size_t room = std::max(1, strip.width() - left - kStripPadding);
  plot_ = {left, kHeadroom, static_cast<int>(std::min(room, timeline_.axis().size() * kWidestBar)),
           strip.height() - kHeadroom - kFootroom};
  canvas_.begin(strip.size(), strip.devicePixelRatioF(), strip.font());
  const QRect whole = canvas_.image().rect();
  canvas_.fill(whole, strip.palette().color(QPalette::Base).rgb());
  canvas_.fill(whole.adjusted(0, whole.height() - canvas_.hairline(), 0, 0), ui::theme_colors().grid.rgb());
  if (const Track* track = timeline_.store().main_frames()) {
    paint_frames(track->frames, strip);
  } else {
    paint_activity(strip);
  }
  paint_found();
}

double OverviewPainter::x_of(double position) const {
  return plot_.left() + position * plot_.width() / static_cast<double>(timeline_.axis().size());
}

int64_t OverviewPainter::time_at(int x) const {
  const OverviewAxis& axis = timeline_.axis();
  return axis.time_at(static_cast<double>(axis.size()) * (x - plot_.left()) / std::max(1, plot_.width()));
}

// Among thin bars, a click beside a hitch is meant for the hitch.
std::optional<size_t> OverviewPainter::frame_at(int x) const {
  const int pixel = canvas_.px(x);
  const int reach = canvas_.px(kHitchReach);
  std::optional<size_t> found;
  int nearest_hitch = reach + 1;
  for (const Bar& bar : bars_) {
    const int distance = std::max({0, bar.left - pixel, pixel - (bar.right - 1)});
    if (bar.is_hitch && bar.right - bar.left < reach && distance < nearest_hitch) {
      nearest_hitch = distance;
      found = bar.index;
    } else if (distance == 0 && !found) {
      found = bar.index;
    }
  }
  return found;
}

QRect OverviewPainter::column(int left, int right, double share) const {
  const QRect plot = canvas_.px(plot_);
  const int height = std::max(1, qRound(std::clamp(share, 0.0, 1.0) * plot.height()));
  return {left, plot.bottom() + 1 - height, std::max(1, right - left), height};
}

void OverviewPainter::choose_bars(const std::vector<Frame>& frames) {
  const auto weight = [&](const Bar& bar) {
    const Frame& frame = frames[bar.index];
    return std::tuple(bar.is_hitch, frame.counts_in_statistics(), frame.cpu.duration());
  };
  bars_.clear();
  const std::vector<Hitch>& hitches = timeline_.scene().document->hitches;
  auto hitch = hitches.begin();
  for (size_t i = 0; i < frames.size(); ++i) {
    const int left = bin_edge(i);
    const Bar bar{left, std::max(left + 1, bin_edge(i + 1)), i, hitch != hitches.end() && hitch->index == i};
    if (bar.is_hitch) ++hitch;
    if (bars_.empty() || bars_.back().left != left) {
      bars_.push_back(bar);
    } else if (weight(bar) > weight(bars_.back())) {
      bars_.back() = bar;
    }
  }
}

void OverviewPainter::paint_frames(const std::vector<Frame>& frames, const QWidget& strip) {
  const int64_t full_scale = full_scale_of(timeline_.scene().document->statistics, frames);
  paint_legend(full_scale, strip);
  choose_bars(frames);
  const QRgb base = strip.palette().color(QPalette::Base).rgb();
  const int gap = x_of(1) - x_of(0) >= 4 ? canvas_.hairline() : 0;
  for (const Bar& bar : bars_) {
    const Frame& frame = frames[bar.index];
    const auto column_of = [&](int64_t duration) {
      return column(bar.left, bar.right - gap,
                    static_cast<double>(duration) / static_cast<double>(full_scale));
    };
    const auto shade_of = [&](ui::Work work) {
      return mix(base, ui::color_of(work).rgb(), frame.counts_in_statistics() ? 256 : 90);
    };
    canvas_.fill(column_of(frame.cpu.duration()),
                 shade_of(bar.is_hitch ? ui::Work::kProblem : ui::Work::kFrame));
    if (frame.gpu_busy > 0) {
      // A line rather than a bar, because it can be shorter or longer than its frame.
      QRect level = column_of(*frame.gpu_busy);
      level.setHeight(std::min(level.height(), canvas_.px(2)));
      canvas_.fill(level, shade_of(ui::Work::kGpu));
    }
    if (!bar.is_hitch) continue;
    canvas_.stamp(Canvas::Shape::kPointDown, {(bar.left + bar.right - gap) / 2, canvas_.px(5)},
                  ui::color_of(ui::Work::kProblem).rgb());
  }
}

void OverviewPainter::paint_legend(int64_t full_scale, const QWidget& strip) {
  const int line_height = strip.fontMetrics().height();
  int labels_left = canvas_.px(plot_.left());
  for (const int divisor : {1, 2}) {
    QRect rule = column(canvas_.px(plot_.left()), canvas_.px(plot_.right() + 1), 1.0 / divisor);
    rule.setHeight(canvas_.hairline());
    canvas_.fill(rule, ui::theme_colors().grid.rgb());
    const std::string label = format_duration(full_scale / divisor);
    const int width = canvas_.text_width(label);
    const QRect room(rule.left() - width - canvas_.px(4), rule.top() - canvas_.px(line_height / 2.0), width,
                     canvas_.px(line_height));
    canvas_.text(room, label, ui::theme_colors().muted_text.rgb());
    labels_left = std::min(labels_left, room.left());
  }

  const Document& document = *timeline_.scene().document;
  const size_t hitches = document.hitches.size();
  std::vector<std::pair<ui::Work, std::string>> entries = {
      {ui::Work::kFrame, document.store.main_frames()->info.sampled ? "Sampled time" : "Frame time"}};
  if (document.statistics.mean_gpu_busy_ms) entries.emplace_back(ui::Work::kGpu, "GPU busy");
  if (hitches != 0)
    entries.emplace_back(ui::Work::kProblem, concat(hitches, hitches == 1 ? " hitch" : " hitches"));
  int y = plot_.top();
  for (const auto& [work, name] : entries) {
    const int height = work == ui::Work::kGpu ? 2 : 8;
    canvas_.fill(canvas_.px(QRect(kStripPadding, y + (line_height - height) / 2, 8, height)),
                 ui::color_of(work).rgb());
    QRect room = canvas_.px(QRect(kStripPadding + 14, y, 1, line_height));
    room.setRight(labels_left - canvas_.px(4));
    canvas_.text(room, name, strip.palette().color(QPalette::Text).rgb());
    y += line_height + 4;
  }
}

void OverviewPainter::paint_activity(const QWidget& strip) {
  canvas_.text(canvas_.px(QRect(kStripPadding, 0, plot_.left() - 2 * kStripPadding, strip.height())),
               concat(format_duration(timeline_.store().bounds().duration()), " in all"),
               ui::theme_colors().muted_text.rgb());
  const std::vector<uint64_t>& counts = timeline_.activity();
  if (counts.empty()) return;
  const auto most = static_cast<double>(*std::max_element(counts.begin(), counts.end()));
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    if (counts[bin] == 0) continue;
    canvas_.fill(column(bin_edge(bin), bin_edge(bin + 1), static_cast<double>(counts[bin]) / most),
                 ui::color_of(ui::Work::kFrame).rgb());
  }
}

void OverviewPainter::paint_found() {
  const std::vector<uint64_t>& found = timeline_.found();
  const QRgb color = search_mark_color().rgb();
  int painted_to = 0;
  for (size_t bin = 0; bin < found.size(); ++bin) {
    if (found[bin] == 0) continue;
    const int left = bin_edge(bin);
    const int right = std::max(bin_edge(bin + 1), left + canvas_.px(2));
    if (std::exchange(painted_to, right) == right) continue;
    canvas_.fill({left, canvas_.px(plot_.bottom() + 2), right - left, canvas_.px(4)}, color);
  }
}

}  // namespace sightline::analyzer
