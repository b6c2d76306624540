#include <xcb/xcb.h>

#include <QGuiApplication>
#include <cstdlib>
#include <memory>

#include "monitor/os/keyboard.h"

namespace sightline::os {

std::optional<char> unshifted_symbol(uint32_t scan_code) {
  const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
  if (x11 == nullptr || scan_code == 0) return std::nullopt;
  xcb_connection_t* connection = x11->connection();
  const auto request = xcb_get_keyboard_mapping(connection, static_cast<xcb_keycode_t>(scan_code), 1);
  const std::unique_ptr<xcb_get_keyboard_mapping_reply_t, decltype(&std::free)> reply(
      xcb_get_keyboard_mapping_reply(connection, request, nullptr), &std::free);
  if (!reply) return std::nullopt;
  const xcb_keysym_t* symbols = xcb_get_keyboard_mapping_keysyms(reply.get());
  // The first two layouts, each without and with Shift.
  for (const int i : {0, 2}) {
    if (i < reply->keysyms_per_keycode && symbols[i] > ' ' && symbols[i] <= '~') {
      return static_cast<char>(symbols[i]);
    }
  }
  return std::nullopt;
}

}  // namespace sightline::os
