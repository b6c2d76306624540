#include "trace_analyzer/timeline/slice_style.h"

#include <QPalette>

#include "trace_analyzer/model/navigation.h"
#include "trace_analyzer/timeline/canvas.h"

namespace sightline::analyzer {
namespace {

using ui::Work;

struct Rule {
  std::string_view category;
  std::string_view name_prefix;
  Work work;
};

// The first that matches wins.
constexpr Rule kRules[] = {
    {category::kApi, "vkCmd", Work::kCpu},
    {category::kApi, "vkBeginCommandBuffer", Work::kCpu},
    {category::kApi, "vkEndCommandBuffer", Work::kCpu},
    {category::kApi, "vkQueueSubmit", Work::kSubmit},
    {category::kApi, "vkQueuePresent", Work::kPresent},
    {category::kApi, "vkWait", Work::kWait},
    {category::kApi, "vkAcquireNextImage", Work::kWait},
    {category::kApi, "vkQueueWaitIdle", Work::kWait},
    {category::kApi, "vkDeviceWaitIdle", Work::kWait},
    {category::kApi, "", Work::kResource},
    {category::kCommand, "vkCmdDraw", Work::kRenderPass},
    {category::kCommand, "vkCmdDispatch", Work::kCompute},
    {category::kCommand, "vkCmdTraceRays", Work::kCompute},
    {category::kCommand, "vkCmdBuild", Work::kCompute},
    {category::kCommand, "", Work::kTransfer},
    {category::kPass, "Dispatches", Work::kCompute},
    {category::kPass, "Ray tracing", Work::kCompute},
    {category::kPass, "Acceleration structure builds", Work::kCompute},
    {category::kPass, "Copies", Work::kTransfer},
    {category::kPass, "", Work::kRenderPass},
    {category::kBatch, "", Work::kBatch},
    {category::kLabel, "", Work::kLabel},
    {category::kFrame, "", Work::kFrame},
    {category::kGpuFrame, "", Work::kFrame},
    {category::kLost, "", Work::kProblem},
    {category::kCompile, "", Work::kCompile},
    {category::kAllocation, "", Work::kResource},
    {category::kQueued, "", Work::kWait},
    {category::kOwnWork, "", Work::kIdle},
    {category::kDisplay, "", Work::kVsync},
};

// For names that say nothing about the kind of work. None is near the red of a problem.
constexpr QRgb kDarkHues[] = {0x5b9bd5, 0x4fb39a, 0xc9a04e, 0x9a86d1, 0x7fae62, 0xc783a8,
                              0x55aebf, 0xb9b268, 0x7690d6, 0xbd9273, 0x8fa3b0, 0xb08ac4};
constexpr QRgb kLightHues[] = {0x8dbdea, 0x83d0bb, 0xecc678, 0xbcadea, 0xa9d18e, 0xe8abcb,
                               0x8bd0dd, 0xd9d388, 0xa2b5ef, 0xdfb99c, 0xb4c4cf, 0xd2b0e3};
constexpr auto kFirstHue = static_cast<uint8_t>(static_cast<uint8_t>(Work::kProblem) + 1);

uint8_t style_of(const SliceName& name) {
  for (const Rule& rule : kRules) {
    if (name.category == rule.category && name.text.starts_with(rule.name_prefix)) {
      return static_cast<uint8_t>(rule.work);
    }
  }
  // A thread's states, whichever source names them.
  if (name.text == "Running") return static_cast<uint8_t>(Work::kCpu);
  if (name.text == "Waiting for a core") return static_cast<uint8_t>(Work::kCompile);
  // Not std::hash, so that a name has the same colour in every build.
  uint32_t hash = 0;
  for (const char letter : without_last_number(name.text)) hash = hash * 31 + static_cast<uint8_t>(letter);
  return static_cast<uint8_t>(kFirstHue + (hash * 0x9e3779b1 >> 16) % std::size(kDarkHues));
}

QColor color_of_style(size_t style) {
  if (style < kFirstHue) return ui::color_of(static_cast<Work>(style));
  return {(ui::is_dark_theme() ? kDarkHues : kLightHues)[style - kFirstHue]};
}

}  // namespace

QColor color_of(const SliceName& name) {
  return color_of_style(style_of(name));
}

QColor search_mark_color() {
  return {ui::is_dark_theme() ? QRgb{0xffe14d} : QRgb{0x8f1fc4}};
}

SlicePalette::SlicePalette(const Store& store) : store_(&store), styles_(store.name_count(), kUnknown) {}

void SlicePalette::follow(const QPalette& palette) {
  colors = {palette.color(QPalette::Base).rgb(),   palette.color(QPalette::AlternateBase).rgb(),
            palette.color(QPalette::Window).rgb(), ui::theme_colors().grid.rgb(),
            palette.color(QPalette::Text).rgb(),   ui::theme_colors().muted_text.rgb(),
            palette.color(QPalette::Link).rgb(),   search_mark_color().rgb()};
  shades_.clear();
  for (size_t style = 0; style < kFirstHue + std::size(kDarkHues); ++style) {
    const QColor fill = color_of_style(style);
    shades_.push_back({fill.rgb(), ui::text_color_on(fill).rgb(), mix(fill.rgb(), colors.base, 60),
                       mix(fill.rgb(), colors.base, 185)});
  }
}

uint8_t SlicePalette::look_up(NameId name) {
  return styles_[name] = style_of(store_->name(name));
}

}  // namespace sightline::analyzer
