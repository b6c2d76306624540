# Only their headers: the libraries are opened at run time.
find_path(WAYLAND_INCLUDE_DIR wayland-client.h PATH_SUFFIXES wayland REQUIRED)
find_path(XKBCOMMON_INCLUDE_DIR xkbcommon/xkbcommon.h PATH_SUFFIXES libxkbcommon REQUIRED)
target_include_directories(VkLayer_sightline SYSTEM PRIVATE ${WAYLAND_INCLUDE_DIR} ${XKBCOMMON_INCLUDE_DIR})

target_sources(VkLayer_sightline PRIVATE
  hotkeys.cpp ../hooks/surface_hooks.cpp ../os/wayland_keyboards.cpp ../os/x11_keyboard.cpp ../os/xkb_keymap.cpp)
