#include "capture/events/display/display_events.h"

#include <map>
#include <utility>

#include "base/text.h"

namespace sightline {
namespace {

std::string present_mode_name(uint32_t mode) {
  switch (mode) {
    case 0:
      return "Immediate (no vsync)";
    case 1:
      return "Mailbox (no waiting)";
    case 2:
      return "FIFO (vsync)";
    case 3:
      return "FIFO relaxed (vsync unless late)";
    case 1000111000:
    case 1000111001:
      return "Shared with the display";
    case 1000361000:
      return "FIFO latest ready";
    default:
      return concat("Mode ", mode);
  }
}

class DisplayReader final : public EventReader {
 public:
  explicit DisplayReader(EventContext& context) : context_(context) {}

  bool add(const NamedEvent& named, Interval time) override {
    const PlatformEvent& event = named.event;
    if (event.kind == kPresentModeEvent) {
      add_mode(windows_[event.subject], event.value);
    } else if (event.kind == kFrameShownEvent) {
      add_shown(event.subject, {event.value, time});
    }
    return event.kind == kPresentModeEvent || event.kind == kFrameShownEvent;
  }

 private:
  struct ShownFrame {
    uint64_t number;
    Interval on_its_way;
  };
  struct Window {
    std::optional<uint64_t> mode;
    std::optional<TrackId> track;
    // Its slice ends when the next is shown.
    std::optional<ShownFrame> showing;
  };

  void add_mode(Window& window, uint64_t value) {
    if (std::exchange(window.mode, value) == value) return;
    context_.sink().add_fact(context_.process(), "Present mode",
                             present_mode_name(static_cast<uint32_t>(value)));
    if (const uint64_t interval = value >> 32; interval != 0) {
      context_.sink().add_fact(context_.process(), "Refresh rate",
                               concat(fixed_decimal(1e9 / static_cast<double>(interval), 1), " Hz"));
    }
  }

  void add_shown(uint32_t id, const ShownFrame& frame) {
    Window& window = windows_[id];
    const std::optional<ShownFrame> before = std::exchange(window.showing, frame);
    if (!before || before->on_its_way.end > frame.on_its_way.end) return;
    if (!window.track) {
      window.track =
          context_.sink().add_track({context_.process(), TrackKind::kDisplay, rank::kFrames, "Frames",
                                     id > 1 ? concat("Display, window ", id) : "Display", 0, id});
    }
    const Argument latency{"present_to_display_ms", to_milliseconds(before->on_its_way.duration())};
    context_.sink().add_slice(*window.track, {concat("Frame ", before->number), category::kDisplay},
                              {{before->on_its_way.end, frame.on_its_way.end}, {&latency, 1}});
  }

  EventContext& context_;
  std::map<uint32_t, Window> windows_;
};

}  // namespace

std::unique_ptr<EventReader> make_display_reader(EventContext& context) {
  return std::make_unique<DisplayReader>(context);
}

}  // namespace sightline
