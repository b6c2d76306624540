#include "layer/os/xkb_keymap.h"

#include <xkbcommon/xkbcommon.h>

#include <vector>

#include "layer/keys/key_symbols.h"
#include "layer/os/library_symbol.h"

namespace sightline::layer {

constexpr const char* kXkbLibrary = "libxkbcommon.so.0";

struct Xkb {
  SIGHTLINE_LIBRARY_SYMBOL(kXkbLibrary, xkb_, context_new);
  SIGHTLINE_LIBRARY_SYMBOL(kXkbLibrary, xkb_, context_unref);
  SIGHTLINE_LIBRARY_SYMBOL(kXkbLibrary, xkb_, keymap_new_from_string);
  SIGHTLINE_LIBRARY_SYMBOL(kXkbLibrary, xkb_, keymap_unref);
  SIGHTLINE_LIBRARY_SYMBOL(kXkbLibrary, xkb_, keymap_num_layouts_for_key);
  SIGHTLINE_LIBRARY_SYMBOL(kXkbLibrary, xkb_, keymap_key_get_syms_by_level);
};

struct XkbKeymap::Compiled {
  explicit Compiled(const std::string& text) {
    xkb_context* context = xkb.context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
    if (context == nullptr) return;
    keymap = xkb.keymap_new_from_string(context, text.c_str(), XKB_KEYMAP_FORMAT_TEXT_V1,
                                        XKB_KEYMAP_COMPILE_NO_FLAGS);
    xkb.context_unref(context);
  }
  Compiled(const Compiled&) = delete;
  ~Compiled() { xkb.keymap_unref(keymap); }

  Xkb xkb;
  xkb_keymap* keymap = nullptr;
};

bool XkbKeymap::is_available() {
  return Xkb().context_new != nullptr;
}

XkbKeymap::XkbKeymap(std::string text) : text_(std::move(text)) {}
XkbKeymap::~XkbKeymap() = default;

std::optional<KeyChord> XkbKeymap::chord_of(uint32_t keycode, uint32_t modifiers) {
  if (!compiled_) compiled_ = std::make_unique<Compiled>(text_);
  const auto& [xkb, keymap] = *compiled_;
  if (keymap == nullptr) return std::nullopt;
  std::vector<uint32_t> symbols;
  for (xkb_layout_index_t layout = 0; layout < xkb.keymap_num_layouts_for_key(keymap, keycode); ++layout) {
    const xkb_keysym_t* found = nullptr;
    if (xkb.keymap_key_get_syms_by_level(keymap, keycode, layout, 0, &found) > 0) symbols.push_back(*found);
  }
  // Every keymap has X11's eight modifiers first.
  return chord_of_key(keycode, symbols, modifiers);
}

}  // namespace sightline::layer
