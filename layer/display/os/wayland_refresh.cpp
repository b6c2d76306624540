// It uses a connection of its own. On the program's, the compositor would name our outputs in events for the
// program's surfaces, and toolkits crash on objects that they did not make.
#include <poll.h>
#include <wayland-client.h>

#include <array>
#include <cstring>

#include "base/os/clock.h"
#include "layer/display/os/refresh.h"
#include "layer/os/library_symbol.h"

namespace sightline::layer {
namespace {

struct WaylandClient {
  static constexpr const char* kLibrary = "libwayland-client.so.0";

  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_connect);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_disconnect);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_flush);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_get_fd);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_prepare_read);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_cancel_read);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_read_events);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, display_dispatch_pending);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, proxy_add_listener);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, proxy_destroy);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, proxy_marshal_constructor);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, proxy_marshal_constructor_versioned);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, registry_interface);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, output_interface);
  SIGHTLINE_LIBRARY_SYMBOL(kLibrary, wl_, callback_interface);
};

class OutputSurvey : WaylandClient {
 public:
  OutputSurvey() = default;
  OutputSurvey(const OutputSurvey&) = delete;
  ~OutputSurvey() {
    for (size_t i = 0; i < proxy_count_; ++i) proxy_destroy(proxies_[i]);
    if (display_ != nullptr) display_disconnect(display_);
  }

  // In millihertz, or 0.
  int32_t common_rate() {
    static constexpr wl_registry_listener kListener{on_announced, [](auto... /*arguments*/) {}};
    // That descriptor is meant for the program, and connecting would take it.
    if (display_connect == nullptr || !os::variable("WAYLAND_SOCKET").empty()) return 0;
    display_ = display_connect(nullptr);
    if (display_ == nullptr) return 0;
    registry_ = keep(request(WL_DISPLAY_GET_REGISTRY, registry_interface), kListener);
    // The first brings the outputs, and the second their modes.
    for (int trip = 0; trip < 2; ++trip) {
      if (!round_trip()) return 0;
    }
    return rates_differ_ ? 0 : rate_;
  }

 private:
  // The program may be the compositor itself, which cannot answer while we wait.
  static constexpr int64_t kLongestWait = 200 * os::kMillisecond;

  static void on_announced(void* data, wl_registry* /*registry*/, uint32_t name, const char* interface,
                           uint32_t /*version*/) {
    static constexpr wl_output_listener kListener{[](auto... /*arguments*/) {}, on_mode};
    auto& self = *static_cast<OutputSurvey*>(data);
    if (std::strcmp(interface, "wl_output") != 0) return;
    self.keep(self.proxy_marshal_constructor_versioned(
                  self.registry_, WL_REGISTRY_BIND, self.output_interface, 1, name, "wl_output", 1, nullptr),
              kListener);
  }

  static void on_mode(void* data, wl_output* /*output*/, uint32_t flags, int32_t /*width*/,
                      int32_t /*height*/, int32_t rate) {
    auto& self = *static_cast<OutputSurvey*>(data);
    if ((flags & WL_OUTPUT_MODE_CURRENT) == 0) return;
    if (self.rate_ != 0 && self.rate_ != rate) self.rates_differ_ = true;
    self.rate_ = rate;
  }

  wl_proxy* request(uint32_t opcode, const wl_interface* made) const {
    return proxy_marshal_constructor(reinterpret_cast<wl_proxy*>(display_), opcode, made, nullptr);
  }

  template <class Listener>
  wl_proxy* keep(wl_proxy* proxy, const Listener& listener) {
    if (proxy == nullptr) return nullptr;
    if (proxy_count_ == proxies_.size()) {
      proxy_destroy(proxy);
      return nullptr;
    }
    proxy_add_listener(proxy, reinterpret_cast<void (**)()>(const_cast<Listener*>(&listener)), this);
    return proxies_[proxy_count_++] = proxy;
  }

  bool round_trip() {
    static constexpr wl_callback_listener kListener{
        [](void* data, wl_callback* /*callback*/, uint32_t /*serial*/) {
          static_cast<OutputSurvey*>(data)->is_answered_ = true;
        }};
    is_answered_ = false;
    if (keep(request(WL_DISPLAY_SYNC, callback_interface), kListener) == nullptr) return false;
    while (!is_answered_) {
      if (display_flush(display_) < 0 || display_prepare_read(display_) != 0) return false;
      pollfd input{display_get_fd(display_), POLLIN, 0};
      const auto left = static_cast<int>((deadline_ - os::monotonic_ns()) / os::kMillisecond);
      if (left <= 0 || poll(&input, 1, left) <= 0) {
        display_cancel_read(display_);
        return false;
      }
      if (display_read_events(display_) < 0 || display_dispatch_pending(display_) < 0) return false;
    }
    return true;
  }

  wl_display* display_ = nullptr;
  wl_proxy* registry_ = nullptr;
  std::array<wl_proxy*, 32> proxies_{};
  size_t proxy_count_ = 0;
  int64_t deadline_ = os::monotonic_ns() + kLongestWait;
  bool is_answered_ = false;
  int32_t rate_ = 0;
  bool rates_differ_ = false;
};

}  // namespace

uint32_t wayland_refresh() {
  const int32_t millihertz = OutputSurvey().common_rate();
  return millihertz > 1000 ? static_cast<uint32_t>(1e12 / millihertz) : 0;
}

}  // namespace sightline::layer
