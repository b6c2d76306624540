target_sources(VkLayer_sightline PRIVATE hotkeys.cpp ../hooks/surface_hooks.cpp ../os/x11_keyboard.cpp)
