#include <QCheckBox>
#include <algorithm>
#include <memory>

#include "monitor/live/live_page.h"
#include "monitor/options/section.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

void add_hud_metrics(Section& section, Options& options) {
  QStringList choices{"None"};
  for (const MetricSpec& spec : metric_specs()) choices += ui::to_display(spec.label);
  // A place can be empty while a later one is filled, which the options' list cannot say.
  const auto places = std::make_shared<std::array<int, kMostHudMetrics>>();
  for (size_t i = 0; i < kMostHudMetrics; ++i) {
    (*places)[i] = i < options.hud_metrics.size() ? static_cast<int>(options.hud_metrics[i]) + 1 : 0;
    const auto choose = [&options, places, i](int index) {
      (*places)[i] = index;
      options.hud_metrics.clear();
      for (const int place : *places) {
        if (place != 0) options.hud_metrics.push_back(static_cast<Metric>(place - 1));
      }
    };
    section.add_choice(QString("Sparkline &%1").arg(i + 1), choices, (*places)[i], choose, {});
  }
}

void add_live_metrics(Section& section, std::optional<std::vector<Metric>>& chosen) {
  const std::vector<Metric> shown = chosen.value_or(LivePage::default_metrics());
  for (const MetricSpec& spec : metric_specs()) {
    const auto choose = [&chosen, metric = spec.metric](bool on) {
      if (!chosen) chosen = LivePage::default_metrics();
      std::erase(*chosen, metric);
      if (on) chosen->push_back(metric);
    };
    section.add_check(ui::to_display(spec.label), std::count(shown.begin(), shown.end(), spec.metric) != 0,
                      choose, ui::to_display(spec.description));
  }
}

}  // namespace

Section* make_metrics_section(Preferences& preferences, const Changed& changed) {
  auto* section = new Section(changed);
  Options& options = preferences.options;
  section->add_heading("HUD", kAppliesAtOnce);
  section->add_choice(
      "HUD &mode", {"Full", "Compact", "FPS only", "Hidden", "Off"},
      static_cast<int>(options.effective_hud()),
      [&options](int index) { options.hud = static_cast<HudMode>(index); },
      "A key brings a hidden HUD back. A program started with Off has none until it is started again.");
  add_hud_metrics(*section, options);
  section->add_heading("Default set", "What the Live Metrics page begins with.");
  add_live_metrics(*section, preferences.live_metrics);
  return section;
}

}  // namespace sightline::monitor
