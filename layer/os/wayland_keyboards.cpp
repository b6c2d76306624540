#include "layer/os/wayland_keyboards.h"

#include <sys/mman.h>
#include <wayland-client.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <utility>

#include "base/os/file.h"
#include "layer/failure.h"
#include "layer/os/library_symbol.h"

namespace sightline::layer {
namespace {

constexpr const char* kWaylandLibrary = "libwayland-client.so.0";
// The first in which a seat can be released. Later ones have events that we do not know.
constexpr uint32_t kSeatVersion = WL_SEAT_RELEASE_SINCE_VERSION;
constexpr uint32_t kXkbKeycodeOffset = 8;

// The header's inline functions would link the library, so requests go through the generic calls.
struct Wayland {
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, display_create_queue);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, display_dispatch_queue_pending);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, event_queue_destroy);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_create_wrapper);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_wrapper_destroy);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_set_queue);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_add_listener);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_marshal);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_marshal_constructor);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_marshal_constructor_versioned);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, proxy_destroy);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, registry_interface);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, seat_interface);
  SIGHTLINE_LIBRARY_SYMBOL(kWaylandLibrary, wl_, keyboard_interface);
};

// Listeners only take notes here. Events can be old by the time that we see them, and to ask for a seat that
// has gone since would be a protocol error, which ends the program's connection.
struct Seat {
  uint32_t name;
  uint32_t version;
  std::vector<WaylandPress>* presses;
  bool is_removed = false;
  bool offers_keyboard = false;
  // A compositor forgets a keyboard's object when the seat loses it, even if it comes back at once.
  bool lost_keyboard = false;
  wl_proxy* proxy = nullptr;
  wl_proxy* keyboard = nullptr;
  std::shared_ptr<XkbKeymap> keymap;
  uint32_t modifiers = 0;
};

void on_capabilities(void* data, wl_seat* /*seat*/, uint32_t capabilities) {
  Seat& seat = *static_cast<Seat*>(data);
  seat.offers_keyboard = (capabilities & WL_SEAT_CAPABILITY_KEYBOARD) != 0;
  seat.lost_keyboard = seat.lost_keyboard || !seat.offers_keyboard;
}

void on_keymap(void* data, wl_keyboard* /*keyboard*/, uint32_t format, int32_t descriptor, uint32_t size) {
  const os::Handle file(descriptor);
  Seat& seat = *static_cast<Seat*>(data);
  seat.keymap.reset();
  if (format != WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1) return;
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (mapped == MAP_FAILED) return;
  guarded([&] {
    seat.keymap = std::make_shared<XkbKeymap>(std::string(static_cast<const char*>(mapped), size));
  });
  munmap(mapped, size);
}

void on_key(void* data, wl_keyboard* /*keyboard*/, uint32_t /*serial*/, uint32_t /*time*/, uint32_t key,
            uint32_t state) {
  const Seat& seat = *static_cast<Seat*>(data);
  if (state != WL_KEYBOARD_KEY_STATE_PRESSED || !seat.keymap) return;
  guarded([&] { seat.presses->push_back({seat.keymap, key + kXkbKeycodeOffset, seat.modifiers}); });
}

void on_modifiers(void* data, wl_keyboard* /*keyboard*/, uint32_t /*serial*/, uint32_t depressed,
                  uint32_t latched, uint32_t /*locked*/, uint32_t /*layout*/) {
  static_cast<Seat*>(data)->modifiers = depressed | latched;
}

constexpr auto kIgnoreEvent = [](auto... /*arguments*/) {};
constexpr wl_seat_listener kSeatListener{on_capabilities, kIgnoreEvent};
constexpr wl_keyboard_listener kKeyboardListener{on_keymap, kIgnoreEvent, kIgnoreEvent,
                                                 on_key,    on_modifiers, kIgnoreEvent};

class SeatKeyboards final : public WaylandKeyboards {
 public:
  Status open(wl_display* display);
  void detach() override;
  std::vector<WaylandPress> take_presses() override;
  bool has_keyboard() const override {
    return std::any_of(seats_.begin(), seats_.end(),
                       [](const Seat& seat) { return seat.keyboard != nullptr && seat.keymap; });
  }

 private:
  static void on_global(void* data, wl_registry* registry, uint32_t name, const char* interface,
                        uint32_t version);
  static void on_global_removed(void* data, wl_registry* registry, uint32_t name);

  template <class Listener>
  wl_proxy* listen(wl_proxy* proxy, const Listener& listener, void* data) const {
    if (proxy != nullptr)
      wl_.proxy_add_listener(proxy, reinterpret_cast<void (**)()>(const_cast<Listener*>(&listener)), data);
    return proxy;
  }
  void release(wl_proxy*& proxy, bool has_request, uint32_t request) const;
  void follow(Seat& seat) const;

  Wayland wl_;
  wl_display* display_ = nullptr;
  wl_event_queue* queue_ = nullptr;
  wl_proxy* registry_ = nullptr;
  std::list<Seat> seats_;
  std::vector<WaylandPress> presses_;
};

// There is no round trip: the answers come with the program's next events.
Status SeatKeyboards::open(wl_display* display) {
  if (wl_.proxy_create_wrapper == nullptr || !XkbKeymap::is_available()) {
    return Error{
        "Keys under Wayland need libwayland-client.so.0 and libxkbcommon.so.0; install the one that is "
        "missing."};
  }
  static constexpr wl_registry_listener kListener{on_global, on_global_removed};
  display_ = display;
  queue_ = wl_.display_create_queue(display);
  if (auto* wrapper =
          static_cast<wl_proxy*>(queue_ != nullptr ? wl_.proxy_create_wrapper(display) : nullptr)) {
    wl_.proxy_set_queue(wrapper, queue_);
    registry_ = listen(
        wl_.proxy_marshal_constructor(wrapper, WL_DISPLAY_GET_REGISTRY, wl_.registry_interface, nullptr),
        kListener, this);
    wl_.proxy_wrapper_destroy(wrapper);
  }
  if (registry_ != nullptr) return {};
  detach();
  return Error{"Keys do not work, because the connection to the compositor has failed."};
}

void SeatKeyboards::on_global(void* data, wl_registry* /*registry*/, uint32_t name, const char* interface,
                              uint32_t version) {
  auto& self = *static_cast<SeatKeyboards*>(data);
  if (std::strcmp(interface, "wl_seat") != 0) return;
  guarded([&] { self.seats_.push_back({name, std::min(version, kSeatVersion), &self.presses_}); });
}

void SeatKeyboards::on_global_removed(void* data, wl_registry* /*registry*/, uint32_t name) {
  for (Seat& seat : static_cast<SeatKeyboards*>(data)->seats_)
    seat.is_removed = seat.is_removed || seat.name == name;
}

void SeatKeyboards::release(wl_proxy*& proxy, bool has_request, uint32_t request) const {
  if (proxy == nullptr) return;
  if (has_request) wl_.proxy_marshal(proxy, request);
  wl_.proxy_destroy(std::exchange(proxy, nullptr));
}

void SeatKeyboards::follow(Seat& seat) const {
  if (std::exchange(seat.lost_keyboard, false) || seat.is_removed) {
    release(seat.keyboard, seat.version >= WL_KEYBOARD_RELEASE_SINCE_VERSION, WL_KEYBOARD_RELEASE);
    seat.keymap.reset();
    seat.modifiers = 0;
  }
  if (seat.is_removed) {
    release(seat.proxy, seat.version >= WL_SEAT_RELEASE_SINCE_VERSION, WL_SEAT_RELEASE);
  } else if (seat.proxy == nullptr) {
    seat.proxy = listen(
        wl_.proxy_marshal_constructor_versioned(registry_, WL_REGISTRY_BIND, wl_.seat_interface, seat.version,
                                                seat.name, "wl_seat", seat.version, nullptr),
        kSeatListener, &seat);
  } else if (seat.offers_keyboard && seat.keyboard == nullptr) {
    seat.keyboard = listen(
        wl_.proxy_marshal_constructor(seat.proxy, WL_SEAT_GET_KEYBOARD, wl_.keyboard_interface, nullptr),
        kKeyboardListener, &seat);
  }
}

// The present that follows sends our requests along with its own.
std::vector<WaylandPress> SeatKeyboards::take_presses() {
  if (wl_.display_dispatch_queue_pending(display_, queue_) <= 0) return {};
  for (Seat& seat : seats_) follow(seat);
  seats_.remove_if([](const Seat& seat) { return seat.is_removed; });
  return std::exchange(presses_, {});
}

void SeatKeyboards::detach() {
  for (Seat& seat : seats_) {
    seat.is_removed = true;
    follow(seat);
  }
  release(registry_, false, 0);
  if (queue_ != nullptr) wl_.event_queue_destroy(queue_);
}

}  // namespace

Result<std::unique_ptr<WaylandKeyboards>> WaylandKeyboards::attach(void* display) {
  auto keyboards = std::make_unique<SeatKeyboards>();
  if (const Status opened = keyboards->open(static_cast<wl_display*>(display)); !opened)
    return opened.error();
  return std::unique_ptr<WaylandKeyboards>(std::move(keyboards));
}

}  // namespace sightline::layer
