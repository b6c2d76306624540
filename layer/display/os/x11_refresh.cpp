#include <xcb/randr.h>

#include <cstdlib>
#include <memory>
#include <span>

#include "layer/display/os/refresh.h"
#include "layer/os/library_symbol.h"

namespace sightline::layer {
namespace {

struct Randr {
  static constexpr const char* kCore = "libxcb.so.1";
  static constexpr const char* kExtension = "libxcb-randr.so.0";

  SIGHTLINE_LIBRARY_SYMBOL(kCore, xcb_, get_extension_data);
  SIGHTLINE_LIBRARY_SYMBOL(kCore, xcb_, get_geometry);
  SIGHTLINE_LIBRARY_SYMBOL(kCore, xcb_, get_geometry_reply);
  SIGHTLINE_LIBRARY_SYMBOL(kCore, xcb_, translate_coordinates);
  SIGHTLINE_LIBRARY_SYMBOL(kCore, xcb_, translate_coordinates_reply);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, id);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, get_screen_resources_current);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, get_screen_resources_current_reply);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, get_screen_resources_current_crtcs);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, get_screen_resources_current_modes);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, get_crtc_info);
  SIGHTLINE_LIBRARY_SYMBOL(kExtension, xcb_randr_, get_crtc_info_reply);
};

// Takes the error too, which would otherwise reach the program as an event.
template <class Reply, class Cookie>
auto reply_to(Reply* (*wait)(xcb_connection_t*, Cookie, xcb_generic_error_t**), xcb_connection_t* connection,
              Cookie cookie) {
  xcb_generic_error_t* error = nullptr;
  std::unique_ptr<Reply, void (*)(void*)> reply(wait(connection, cookie, &error), std::free);
  std::free(error);
  return reply;
}

uint32_t interval_of(std::span<const xcb_randr_mode_info_t> modes, xcb_randr_mode_t id) {
  for (const xcb_randr_mode_info_t& mode : modes) {
    if (mode.id != id || mode.dot_clock == 0) continue;
    double lines = mode.vtotal;
    if ((mode.mode_flags & XCB_RANDR_MODE_FLAG_DOUBLE_SCAN) != 0) lines *= 2;
    if ((mode.mode_flags & XCB_RANDR_MODE_FLAG_INTERLACE) != 0) lines /= 2;
    const double interval = 1e9 * mode.htotal * lines / mode.dot_clock;
    return interval < 1e9 ? static_cast<uint32_t>(interval) : 0;
  }
  return 0;
}

xcb_connection_t* xcb_connection_of(X11Library library, void* connection) {
  if (library == X11Library::kXcb) return static_cast<xcb_connection_t*>(connection);
  auto* convert = find_symbol<xcb_connection_t*(void*)>("libX11-xcb.so.1", "XGetXCBConnection");
  return convert != nullptr ? convert(connection) : nullptr;
}

}  // namespace

uint32_t x11_refresh(X11Library library, void* connection, uint32_t window) {
  static const Randr x;
  xcb_connection_t* server = xcb_connection_of(library, connection);
  if (server == nullptr || x.get_geometry == nullptr || x.get_screen_resources_current == nullptr) return 0;
  // A request to an extension that the server lacks would end the connection.
  const xcb_query_extension_reply_t* extension = x.get_extension_data(server, x.id);
  if (extension == nullptr || extension->present == 0) return 0;
  const auto geometry = reply_to(x.get_geometry_reply, server, x.get_geometry(server, window));
  if (!geometry) return 0;
  const auto centre = reply_to(
      x.translate_coordinates_reply, server,
      x.translate_coordinates(server, window, geometry->root, static_cast<int16_t>(geometry->width / 2),
                              static_cast<int16_t>(geometry->height / 2)));
  const auto screen = reply_to(x.get_screen_resources_current_reply, server,
                               x.get_screen_resources_current(server, geometry->root));
  if (!centre || !screen) return 0;

  const std::span modes(x.get_screen_resources_current_modes(screen.get()), screen->num_modes);
  uint32_t under_window = 0;
  bool differ = false;
  std::optional<uint32_t> first;
  for (const xcb_randr_crtc_t id :
       std::span(x.get_screen_resources_current_crtcs(screen.get()), screen->num_crtcs)) {
    const auto monitor =
        reply_to(x.get_crtc_info_reply, server, x.get_crtc_info(server, id, screen->config_timestamp));
    if (!monitor || monitor->mode == XCB_NONE) continue;
    const uint32_t interval = interval_of(modes, monitor->mode);
    if (!first) first = interval;
    if (interval != *first) differ = true;
    if (centre->dst_x >= monitor->x && centre->dst_x < monitor->x + monitor->width &&
        centre->dst_y >= monitor->y && centre->dst_y < monitor->y + monitor->height) {
      under_window = interval;
    }
  }
  return differ ? under_window : first.value_or(0);
}

}  // namespace sightline::layer
