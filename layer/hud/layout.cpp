#include "layer/hud/layout.h"

#include <cmath>

#include "base/hitch_rule.h"
#include "base/text.h"

namespace sightline::layer::hud {
namespace {

constexpr int kFullColumns = 38;
constexpr int kCompactColumns = 26;
constexpr int kFpsColumns = 9;
constexpr int kMostRows = 29;
constexpr size_t kShownPasses = 3;
constexpr size_t kStatusLines = 4;

Ink ink_of(Metric metric) {
  switch (metric) {
    case Metric::kCpuBusy:
    case Metric::kProcessCpu:
    case Metric::kSystemCpu:
    case Metric::kBusiestThread:
      return Ink::kCpu;
    case Metric::kGpuBusy:
    case Metric::kGpuFps:
    case Metric::kGpuLatency:
    case Metric::kGpuLoad:
      return Ink::kGpu;
    case Metric::kDraws:
    case Metric::kSubmits:
      return Ink::kGood;
    case Metric::kDispatches:
      return Ink::kCompute;
    case Metric::kPipelines:
    case Metric::kCompileTime:
    case Metric::kGpuMemory:
    case Metric::kProcessMemory:
      return Ink::kResource;
    default:
      return Ink::kFrame;
  }
}

Ink ink_of(HudStatus::Tone tone) {
  constexpr Ink kInks[] = {Ink::kMuted, Ink::kProblem, Ink::kGood, Ink::kError};
  return kInks[static_cast<size_t>(tone)];
}

Ink ink_of(Verdict verdict) {
  constexpr Ink kInks[kVerdicts] = {Ink::kMuted, Ink::kGpu, Ink::kCpu, Ink::kGood, Ink::kMuted, Ink::kText};
  return kInks[static_cast<size_t>(verdict)];
}

// Large values give up their decimals, so that every figure fits its place.
Glyphs number_text(Metric metric, double value) {
  return fixed_decimal(value, std::min(spec_of(metric).decimals, value < 99.995   ? 2
                                                                 : value < 999.95 ? 1
                                                                                  : 0));
}

Glyphs value_text(Metric metric, std::optional<double> value) {
  if (!value) return "n/a";
  const std::string_view unit = spec_of(metric).unit;
  return concat(number_text(metric, *value), unit.empty() ? "" : " ", to_glyphs(unit));
}

int scaled(double share, int pixels) {
  return share > 0 ? static_cast<int>(std::lround(std::min(share, 1.0) * pixels)) : 0;
}

// Stacks rows from the top of a panel.
class Sheet {
 public:
  Sheet(const Font& font, int columns, const History& history)
      : font_(font), columns_(columns), history_(history), gap_(font.width / 2), left_(gap_ + 2), y_(gap_) {}

  void add_heading(const WindowFacts& window);
  void add_rate_alone(HudStatus::Tone tone);
  void add_frame_times(int rows);
  void add_busy(const Glyphs& label, Metric metric);
  void add_verdict();
  void add_metric(Metric metric);
  void add_passes();
  void add_status(const HudStatus& status);
  void add_gap() { y_ += gap_; }
  Picture finish();

 private:
  int x_of(int column) const { return left_ + column * font_.width; }
  int stroke() const { return std::max(1, font_.width / 7); }
  // The label gives way to the value.
  void add_row(const Glyphs& label, Ink label_ink, const Glyphs& value, Ink value_ink, int columns);
  // The newest columns that fit, each made of `merged` of the history's.
  std::vector<Spread> spreads_of(Metric metric, int count, size_t merged) const;

  const Font& font_;
  int columns_;
  const History& history_;
  int gap_;
  int left_;
  int y_;
  Picture picture_;
};

void Sheet::add_row(const Glyphs& label, Ink label_ink, const Glyphs& value, Ink value_ink, int columns) {
  const Glyphs right = keep_start(value, columns);
  const int start = columns - static_cast<int>(right.size());
  picture_.write(font_, left_, y_, keep_start(label, std::max(0, right.empty() ? start : start - 1)),
                 label_ink);
  picture_.write(font_, x_of(start), y_, right, value_ink);
  y_ += font_.height;
}

std::vector<Spread> Sheet::spreads_of(Metric metric, int count, size_t merged) const {
  const auto& columns = history_.columns();
  const size_t used = std::min(columns.size(), count * merged);
  std::vector<Spread> newest_first((used + merged - 1) / merged);
  for (size_t age = 0; age < used; ++age)
    newest_first[age / merged].add(columns[columns.size() - 1 - age][metric]);
  return newest_first;
}

void Sheet::add_heading(const WindowFacts& window) {
  add_row(to_glyphs(window.device_name), Ink::kText, {}, Ink::kText, columns_);
  add_row(window.api, Ink::kMuted, to_glyphs(concat(window.size.width, "×", window.size.height)), Ink::kMuted,
          columns_);
}

void Sheet::add_rate_alone(HudStatus::Tone tone) {
  const std::optional<double> rate = history_.recent(Metric::kFps);
  add_row({}, Ink::kText, rate ? value_text(Metric::kFps, rate) : "n/a FPS",
          tone == HudStatus::Tone::kHint ? Ink::kText : ink_of(tone), columns_);
}

void Sheet::add_frame_times(int rows) {
  const int bar = (font_.width + 2) / 4;
  const std::vector<Spread> times = spreads_of(Metric::kFrameTime, columns_ * font_.width / bar, 1);
  Spread all;
  for (const Spread& time : times) all.add(time);
  const std::optional<double> rate = history_.recent(Metric::kFps);
  const Glyphs time = value_text(Metric::kFrameTime, history_.recent(Metric::kFrameTime));
  const Glyphs rate_text = rate ? value_text(Metric::kFps, rate) : "n/a FPS";
  if (columns_ == kFullColumns && rate) {
    add_row(concat(rate_text, "  ", time), Ink::kText,
            concat("max ", value_text(Metric::kFrameTime, all.most)), Ink::kMuted, columns_);
  } else {
    add_row(rate_text, Ink::kText, time, Ink::kText, columns_);
  }

  const Box well{left_, y_, columns_ * font_.width, rows * font_.height};
  picture_.fill(Plane::kWells, well, Ink::kWell);
  y_ += well.height + gap_;
  if (all.count == 0) return;
  std::vector<double> worst_ns;
  worst_ns.reserve(times.size());
  for (const Spread& column : times) worst_ns.push_back(column.most * 1e6);
  std::vector<double> sorted = worst_ns;
  const auto middle = sorted.begin() + (std::ssize(sorted) - 1) / 2;
  std::nth_element(sorted.begin(), middle, sorted.end());
  const double usual = *middle / 1e6;
  // One giant frame must not flatten the others.
  const double top = std::clamp(all.most, 2 * usual, 4 * usual);
  for (size_t age = 0; age < times.size(); ++age) {
    const double worst = times[age].most;
    const int height = std::max(1, scaled(worst / top, well.height));
    const bool stands_out = worst > usual && median_if_hitch(worst_ns, age);
    picture_.fill(
        Plane::kMarks,
        {well.x + well.width - static_cast<int>(age + 1) * bar, well.y + well.height - height, bar, height},
        stands_out ? Ink::kProblem : Ink::kFrame);
  }
}

// The whole bar is the frame's time.
void Sheet::add_busy(const Glyphs& label, Metric metric) {
  constexpr int kValueColumns = 9;
  const int start = static_cast<int>(label.size()) + 1;
  Box bar{x_of(start), y_ + font_.height / 5, (columns_ - start - kValueColumns) * font_.width,
          font_.capital_height};
  picture_.fill(Plane::kWells, bar, Ink::kWell);
  const std::optional<double> busy = history_.recent(metric);
  if (const auto frame = history_.recent(Metric::kFrameTime); busy && frame) {
    bar.width = scaled(*busy / *frame, bar.width);
    picture_.fill(Plane::kMarks, bar, ink_of(metric));
  }
  add_row(label, ink_of(metric), keep_start(value_text(metric, busy), kValueColumns), Ink::kText, columns_);
}

void Sheet::add_verdict() {
  const Verdict verdict = history_.verdict();
  add_row("Verdict", Ink::kMuted, verdict == Verdict::kUnknown ? "n/a" : Glyphs(label_of(verdict)),
          ink_of(verdict), columns_);
}

// Each column of a sparkline spans its frames' values, and reaches the one before so that steps are joined.
void Sheet::add_metric(Metric metric) {
  constexpr int kTextColumns = 26;
  const Box well{x_of(kTextColumns + 1), y_ + 1, (columns_ - kTextColumns - 1) * font_.width,
                 2 * font_.height - 3};
  picture_.fill(Plane::kWells, well, Ink::kWell);
  const std::vector<Spread> values = spreads_of(metric, well.width / stroke(), 2);
  Spread all;
  for (const Spread& value : values) all.add(value);
  const int span = well.height - stroke() - 2;
  const auto level = [&](double value) {
    return all.most > all.least ? scaled((all.most - value) / (all.most - all.least), span) : span / 2;
  };
  for (size_t age = 0; age < values.size(); ++age) {
    if (values[age].count == 0) continue;
    const Spread& before =
        age + 1 < values.size() && values[age + 1].count != 0 ? values[age + 1] : values[age];
    const int top = level(std::max(values[age].most, before.least));
    const int bottom = level(std::min(values[age].least, before.most));
    picture_.fill(Plane::kMarks,
                  {well.x + well.width - static_cast<int>(age + 1) * stroke(), well.y + 1 + top, stroke(),
                   bottom - top + stroke()},
                  ink_of(metric));
  }
  add_row(Glyphs(spec_of(metric).label), Ink::kText, value_text(metric, history_.recent(metric)), Ink::kText,
          kTextColumns);
  add_row({}, Ink::kMuted,
          all.count == 0 ? "" : concat(number_text(metric, all.least), " to ", number_text(metric, all.most)),
          Ink::kMuted, kTextColumns);
}

void Sheet::add_passes() {
  const std::vector<PassCost>& passes = history_.passes();
  add_row("Dearest passes", Ink::kMuted, passes.empty() ? "n/a" : "GPU per frame", Ink::kMuted, columns_);
  for (size_t i = 0; i < std::min(passes.size(), kShownPasses); ++i) {
    add_row(to_glyphs(passes[i].name), Ink::kText,
            to_glyphs(format_duration(std::llround(passes[i].ms_per_frame * 1e6))), Ink::kGpu, columns_);
  }
}

void Sheet::add_status(const HudStatus& status) {
  if (!status.text.empty()) add_gap();
  for (const Glyphs& line : wrap(to_glyphs(status.text), columns_, kStatusLines)) {
    add_row(line, ink_of(status.tone), {}, Ink::kText, columns_);
  }
}

Picture Sheet::finish() {
  const Box panel{0, 0, x_of(columns_) + left_, y_ + gap_};
  picture_.fill(Plane::kPanel, panel, Ink::kPanel);
  picture_.size = {static_cast<uint32_t>(panel.width), static_cast<uint32_t>(panel.height)};
  return std::move(picture_);
}

Picture full_picture(const Font& font, const WindowFacts& window, const History& history,
                     const Choices& choices) {
  Sheet sheet(font, kFullColumns, history);
  sheet.add_heading(window);
  sheet.add_gap();
  sheet.add_frame_times(3);
  sheet.add_busy("CPU busy", Metric::kCpuBusy);
  sheet.add_busy("GPU busy", Metric::kGpuBusy);
  sheet.add_verdict();
  sheet.add_gap();
  for (const Metric metric : choices.metrics) sheet.add_metric(metric);
  if (!choices.metrics.empty()) sheet.add_gap();
  sheet.add_passes();
  sheet.add_status(choices.status);
  return sheet.finish();
}

Picture compact_picture(const Font& font, const History& history, const HudStatus& status) {
  Sheet sheet(font, kCompactColumns, history);
  sheet.add_frame_times(2);
  sheet.add_busy("CPU", Metric::kCpuBusy);
  sheet.add_busy("GPU", Metric::kGpuBusy);
  sheet.add_verdict();
  if (status.tone != HudStatus::Tone::kHint) sheet.add_status(status);
  return sheet.finish();
}

Picture rate_picture(const Font& font, const History& history, const HudStatus& status) {
  Sheet sheet(font, kFpsColumns, history);
  sheet.add_rate_alone(status.tone);
  return sheet.finish();
}

}  // namespace

Place::Place(Size window) : font(font_for(window.width, window.height)), margin(font.width / 2 + 1) {
  const auto within = [&](int wanted, uint32_t side) {
    return static_cast<uint32_t>(std::clamp<int64_t>(int64_t{side} - margin, 0, wanted));
  };
  most = {within((kFullColumns + 2) * font.width, window.width),
          within(kMostRows * font.height, window.height)};
}

Picture lay_out(const WindowFacts& window, const History& history, const Choices& choices) {
  const Place place(window.size);
  // By the window alone, so that a longer status does not change the mode.
  const auto has_room = [&](uint32_t width, uint32_t height) {
    return window.size.width >= width && window.size.height >= height;
  };
  if (choices.mode == HudMode::kFull && has_room(480, 480))
    return full_picture(place.font, window, history, choices);
  if (choices.mode <= HudMode::kCompact && has_room(320, 240))
    return compact_picture(place.font, history, choices.status);
  if (choices.mode <= HudMode::kFps && has_room(120, 80))
    return rate_picture(place.font, history, choices.status);
  return {};
}

}  // namespace sightline::layer::hud
