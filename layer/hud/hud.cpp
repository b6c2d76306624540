#include "layer/hud/hud.h"

#include "base/log.h"
#include "base/text.h"

namespace sightline::layer {
namespace {

// Ten pictures a second are as many as can be read.
constexpr uint64_t kUpdatesPerPicture = 2;
// A window's figures outlast the gap between two of its swapchains.
constexpr uint64_t kUpdatesToForget = 200;

}  // namespace

std::shared_ptr<const hud::Picture> HudWindow::picture() const {
  const std::lock_guard lock(mutex_);
  return picture_;
}

void HudWindow::show(hud::Picture picture) {
  auto shown = picture.size.empty() ? nullptr : std::make_shared<const hud::Picture>(std::move(picture));
  const std::lock_guard lock(mutex_);
  picture_.swap(shown);
}

std::string HudWindow::problem() const {
  const std::lock_guard lock(mutex_);
  return problem_;
}

void HudWindow::add_problem(const std::string& sentence) {
  const std::lock_guard lock(mutex_);
  if (problem_.find(sentence) == std::string::npos) problem_ += concat(problem_.empty() ? "" : " ", sentence);
}

std::shared_ptr<HudWindow> Hud::open_window(hud::WindowFacts facts) {
  auto window = std::make_shared<HudWindow>(std::move(facts));
  const std::lock_guard lock(mutex_);
  std::erase_if(windows_, [](const auto& other) { return other.expired(); });
  windows_.push_back(window);
  redraw(*window);
  return window;
}

void Hud::report(HudWindow& window, const std::string& sentence) {
  window.add_problem(sentence);
  std::unique_lock lock(mutex_);
  if (std::find(reported_.begin(), reported_.end(), sentence) != reported_.end()) return;
  reported_.push_back(sentence);
  lock.unlock();
  log::warning(sentence);
}

HudMode Hud::mode() const {
  const std::lock_guard lock(mutex_);
  return choices_.mode;
}

template <class Value>
void Hud::choose(Value& choice, const Value& value) {
  const std::lock_guard lock(mutex_);
  if (choice == value) return;
  choice = value;
  for (const auto& known : windows_) {
    if (const auto window = known.lock()) redraw(*window);
  }
}

void Hud::set_mode(HudMode mode) {
  if (mode != HudMode::kOff && this->mode() != HudMode::kOff) choose(choices_.mode, mode);
}

void Hud::set_metrics(const std::vector<Metric>& metrics) {
  choose(choices_.metrics, metrics);
}

void Hud::set_status(const HudStatus& status) {
  choose(choices_.status, status);
}

// Where submits delimit frames, all of a device's windows share one series.
Hud::Series* Hud::series_of(const hud::WindowFacts& facts) {
  const auto found = series_.find({facts.device, by_submits_ ? 0 : facts.window});
  return found != series_.end() ? &found->second : nullptr;
}

void Hud::redraw(HudWindow& window) {
  if (const Series* series = series_of(window.facts())) {
    window.show(hud::lay_out(window.facts(), series->history, choices_));
  } else {
    window.show(hud::lay_out(window.facts(), {}, choices_));
  }
}

void Hud::update(const wire::Metrics& metrics) {
  const std::lock_guard lock(mutex_);
  if (choices_.mode == HudMode::kOff) return;
  ++updates_;
  for (const wire::FrameMetrics& frame : metrics.frames) {
    Series& series = series_[{frame.device, frame.window}];
    series.history.add_frame(frame);
    series.has_news = true;
    series.last_update = updates_;
  }
  for (auto& [key, series] : series_) {
    for (const wire::PassTotal& pass : metrics.passes) {
      if (pass.device == key.first) series.history.add_pass(pass);
    }
    series.history.rank_passes();
  }
  if (updates_ % kUpdatesPerPicture != 0) return;
  for (const auto& known : windows_) {
    const auto window = known.lock();
    Series* series = window ? series_of(window->facts()) : nullptr;
    if (series == nullptr) continue;
    series->last_update = updates_;
    if (series->has_news) redraw(*window);
  }
  for (auto& [key, series] : series_) series.has_news = false;
  std::erase_if(series_,
                [&](const auto& entry) { return entry.second.last_update + kUpdatesToForget < updates_; });
}

std::string Hud::problem() const {
  const std::lock_guard lock(mutex_);
  for (const auto& known : windows_) {
    const auto window = known.lock();
    if (std::string problem = window ? window->problem() : ""; !problem.empty()) return problem;
  }
  return {};
}

}  // namespace sightline::layer
