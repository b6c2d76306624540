// What the HUD shows, once for the process. The service thread feeds it and lays it out; each device's
// Overlay draws the pictures. A present takes only its window's lock, which is never held for long.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "layer/hud/layout.h"

namespace sightline::layer {

// Stands for one swapchain, for as long as its Overlay keeps it. Any thread may use it.
class HudWindow {
 public:
  explicit HudWindow(hud::WindowFacts facts) : facts_(std::move(facts)) {}

  const hud::WindowFacts& facts() const { return facts_; }
  // Null while there is nothing to show.
  std::shared_ptr<const hud::Picture> picture() const;
  void show(hud::Picture picture);
  std::string problem() const;
  void add_problem(const std::string& sentence);

 private:
  const hud::WindowFacts facts_;
  mutable std::mutex mutex_;
  std::shared_ptr<const hud::Picture> picture_;
  std::string problem_;
};

class Hud {
 public:
  explicit Hud(const Options& options)
      : by_submits_(options.delimiter == Delimiter::kSubmit),
        choices_{options.effective_hud(), options.hud_metrics, {}} {}

  // From the program's threads. It has a picture at once, so that a resize does not make the HUD blink.
  std::shared_ptr<HudWindow> open_window(hud::WindowFacts facts);
  // Into the window's problem, and once for the process onto standard error.
  void report(HudWindow& window, const std::string& sentence);
  HudMode mode() const;

  // These are for the service thread.
  // No change to or from kOff.
  void set_mode(HudMode mode);
  void set_metrics(const std::vector<Metric>& metrics);
  void set_status(const HudStatus& status);
  // About 20 times a second, also while hidden, and also when there is nothing new.
  void update(const wire::Metrics& metrics);
  // Why it cannot be drawn or vsync cannot be forced, or empty.
  std::string problem() const;

 private:
  struct Series {
    hud::History history;
    bool has_news = false;
    uint64_t last_update = 0;
  };
  // Device and window.
  using SeriesKey = std::pair<uint32_t, uint32_t>;

  Series* series_of(const hud::WindowFacts& facts);
  void redraw(HudWindow& window);
  template <class Value>
  void choose(Value& choice, const Value& value);

  const bool by_submits_;
  mutable std::mutex mutex_;
  hud::Choices choices_;
  std::vector<std::weak_ptr<HudWindow>> windows_;
  std::map<SeriesKey, Series> series_;
  std::vector<std::string> reported_;
  uint64_t updates_ = 0;
};

}  // namespace sightline::layer
