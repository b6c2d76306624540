#include "layer/os/x11_keyboard.h"

#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>
#include <xcb/xinput.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdlib>

#include "base/text.h"
#include "layer/keys/key_symbols.h"
#include "layer/os/library_symbol.h"

namespace sightline::layer {
namespace {

constexpr const char* kXcbLibrary = "libxcb.so.1";

// Requests are sent through the generic call, so that libxcb-xinput need not be installed.
struct Xcb {
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, connect);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, disconnect);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, connection_has_error);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, get_setup);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, setup_roots_iterator);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, get_file_descriptor);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, get_extension_data);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, poll_for_event);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, send_request);
  SIGHTLINE_LIBRARY_SYMBOL(kXcbLibrary, xcb_, wait_for_reply);
};

constinit xcb_extension_t g_xinput{"XInputExtension", 0};

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
template <class Message>
using Owned = std::unique_ptr<Message, Free>;

class XcbKeyboard final : public X11Keyboard {
 public:
  ~XcbKeyboard() override {
    if (connection_ != nullptr) xcb_.disconnect(connection_);
  }

  Status open(const std::string& display);
  int descriptor() const override { return xcb_.get_file_descriptor(connection_); }
  bool is_connected() const override { return xcb_.connection_has_error(connection_) == 0; }
  std::optional<KeyChord> next_press() override;
  bool has_focus(std::span<const uint32_t> windows) override;

 private:
  template <class Request>
  unsigned send(uint8_t opcode, Request request, xcb_extension_t* extension, bool has_reply) {
    // The library keeps the first two parts for itself.
    std::array<iovec, 3> parts{{{}, {}, {&request, sizeof request}}};
    const xcb_protocol_request_t protocol{1, extension, opcode, static_cast<uint8_t>(has_reply ? 0 : 1)};
    return xcb_.send_request(connection_, has_reply ? XCB_REQUEST_CHECKED : 0, &parts[2], &protocol);
  }

  // Null on an error, such as a window that has gone.
  template <class Reply, class Request>
  Owned<Reply> ask(uint8_t opcode, Request request, xcb_extension_t* extension = nullptr) {
    const unsigned sequence = send(opcode, request, extension, true);
    return Owned<Reply>(static_cast<Reply*>(xcb_.wait_for_reply(connection_, sequence, nullptr)));
  }

  void load_symbols();
  void load_modifiers();
  xcb_window_t top_level_of(xcb_window_t window);

  Xcb xcb_;
  xcb_connection_t* connection_ = nullptr;
  xcb_window_t root_ = XCB_NONE;
  uint8_t xinput_opcode_ = 0;
  // By keycode.
  std::array<std::array<uint32_t, 2>, 256> symbols_{};
  std::array<uint8_t, 256> modifiers_{};
  std::bitset<256> down_;
};

Status XcbKeyboard::open(const std::string& display) {
  if (xcb_.connect == nullptr) return Error{"Keys need libxcb.so.1, which is missing; install libxcb1."};
  connection_ = xcb_.connect(display.empty() ? nullptr : display.c_str(), nullptr);
  if (!is_connected()) return Error{"Keys need a second connection to the X server, which refused it."};
  root_ = xcb_.setup_roots_iterator(xcb_.get_setup(connection_)).data->root;
  const xcb_query_extension_reply_t* extension = xcb_.get_extension_data(connection_, &g_xinput);
  // From 2.1 on, raw events come even while a game grabs the keyboard.
  if (extension == nullptr || extension->present == 0 ||
      !ask<xcb_input_xi_query_version_reply_t>(
          XCB_INPUT_XI_QUERY_VERSION,
          xcb_input_xi_query_version_request_t{.major_version = 2, .minor_version = 2}, &g_xinput)) {
    return Error{"Keys need the XInput 2 extension, which this X server lacks."};
  }
  xinput_opcode_ = extension->major_opcode;
  struct Selection {
    xcb_input_xi_select_events_request_t request;
    xcb_input_event_mask_t device;
    uint32_t events;
  };
  send(XCB_INPUT_XI_SELECT_EVENTS,
       Selection{{.window = root_, .num_mask = 1},
                 {XCB_INPUT_DEVICE_ALL_MASTER, 1},
                 XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE},
       &g_xinput, false);
  load_symbols();
  load_modifiers();
  if (const auto keys = ask<xcb_query_keymap_reply_t>(XCB_QUERY_KEYMAP, xcb_query_keymap_request_t{})) {
    for (size_t key = 0; key < down_.size(); ++key) down_[key] = (keys->keys[key / 8] >> key % 8 & 1) != 0;
  }
  return {};
}

void XcbKeyboard::load_symbols() {
  struct PaddedRequest {
    xcb_get_keyboard_mapping_request_t request;
    uint16_t padding;
  };
  const xcb_setup_t* setup = xcb_.get_setup(connection_);
  if (setup == nullptr) return;
  const auto count = static_cast<uint8_t>(setup->max_keycode - setup->min_keycode + 1);
  const auto mapping = ask<xcb_get_keyboard_mapping_reply_t>(
      XCB_GET_KEYBOARD_MAPPING, PaddedRequest{{.first_keycode = setup->min_keycode, .count = count}, 0});
  if (!mapping || mapping->keysyms_per_keycode == 0) return;
  const size_t width = mapping->keysyms_per_keycode;
  for (size_t i = 0; i < std::min<size_t>(count, mapping->length / width); ++i) {
    // Column 0 is the first layout's unshifted symbol, and column 2 the second's.
    const auto* columns = reinterpret_cast<const xcb_keysym_t*>(mapping.get() + 1) + i * width;
    symbols_[setup->min_keycode + i] = {columns[0], columns[width > 2 ? 2 : 0]};
  }
}

void XcbKeyboard::load_modifiers() {
  const auto mapping =
      ask<xcb_get_modifier_mapping_reply_t>(XCB_GET_MODIFIER_MAPPING, xcb_get_modifier_mapping_request_t{});
  if (!mapping) return;
  modifiers_.fill(0);
  const auto* keycodes = reinterpret_cast<const xcb_keycode_t*>(mapping.get() + 1);
  for (size_t i = 0; i < size_t{8} * mapping->keycodes_per_modifier; ++i) {
    modifiers_[keycodes[i]] |= static_cast<uint8_t>(1U << i / mapping->keycodes_per_modifier);
  }
}

std::optional<KeyChord> XcbKeyboard::next_press() {
  while (const Owned<xcb_generic_event_t> event{xcb_.poll_for_event(connection_)}) {
    const int type = event->response_type & 0x7F;
    if (type == XCB_MAPPING_NOTIFY) {
      load_symbols();
      load_modifiers();
    }
    const auto* raw = reinterpret_cast<const xcb_input_raw_key_press_event_t*>(event.get());
    if (type != XCB_GE_GENERIC || raw->extension != xinput_opcode_ || raw->detail >= down_.size()) continue;
    const bool was_down = down_[raw->detail];
    down_[raw->detail] = raw->event_type == XCB_INPUT_RAW_KEY_PRESS;
    if (was_down || !down_[raw->detail] || modifiers_[raw->detail] != 0) continue;
    uint32_t held = 0;
    for (size_t key = 0; key < down_.size(); ++key) held |= down_[key] ? modifiers_[key] : 0;
    return chord_of_key(raw->detail, symbols_[raw->detail], held);
  }
  return std::nullopt;
}

xcb_window_t XcbKeyboard::top_level_of(xcb_window_t window) {
  for (;;) {
    const auto tree = ask<xcb_query_tree_reply_t>(XCB_QUERY_TREE, xcb_query_tree_request_t{.window = window});
    if (!tree || tree->parent == XCB_NONE) return XCB_NONE;
    if (tree->parent == tree->root) return window;
    window = tree->parent;
  }
}

// Toolkits give the focus to a parent or a sibling of the window that Vulkan draws in.
bool XcbKeyboard::has_focus(std::span<const uint32_t> windows) {
  const auto focus = ask<xcb_get_input_focus_reply_t>(XCB_GET_INPUT_FOCUS, xcb_get_input_focus_request_t{});
  if (!focus) return false;
  xcb_window_t focused = focus->focus;
  // Without a window manager, keys go to the window under the pointer.
  if (focused == XCB_INPUT_FOCUS_POINTER_ROOT || focused == root_) {
    const auto pointer =
        ask<xcb_query_pointer_reply_t>(XCB_QUERY_POINTER, xcb_query_pointer_request_t{.window = root_});
    focused = pointer ? pointer->child : xcb_window_t{XCB_NONE};
  }
  const xcb_window_t top_level = top_level_of(focused);
  return top_level != XCB_NONE && std::any_of(windows.begin(), windows.end(), [&](uint32_t window) {
           return top_level_of(window) == top_level;
         });
}

}  // namespace

std::string x11_display_name(X11Library library, void* connection) {
  auto* descriptor_of = library == X11Library::kXcb
                            ? find_symbol<int(void*)>(kXcbLibrary, "xcb_get_file_descriptor")
                            : find_symbol<int(void*)>("libX11.so.6", "XConnectionNumber");
  sockaddr_un peer{};
  socklen_t size = sizeof peer - 1;
  if (descriptor_of == nullptr || connection == nullptr ||
      getpeername(descriptor_of(connection), reinterpret_cast<sockaddr*>(&peer), &size) != 0 ||
      peer.sun_family != AF_UNIX) {
    return {};
  }
  // An abstract address starts with a zero byte.
  const std::string_view path = peer.sun_path + 1;
  constexpr std::string_view kMarker = ".X11-unix/X";
  const size_t marker = path.find(kMarker);
  return marker == std::string_view::npos ? std::string() : concat(":", path.substr(marker + kMarker.size()));
}

Result<std::unique_ptr<X11Keyboard>> X11Keyboard::connect(const std::string& display) {
  auto keyboard = std::make_unique<XcbKeyboard>();
  const Status opened = keyboard->open(display);
  if (opened) return std::unique_ptr<X11Keyboard>(std::move(keyboard));
  // A container mounts the server's socket under another name than the server knows it by.
  return display.empty() ? opened.error() : connect({});
}

}  // namespace sightline::layer
