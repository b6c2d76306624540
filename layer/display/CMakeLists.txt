# Only its header: the library is opened at run time.
find_path(XCB_RANDR_INCLUDE_DIR xcb/randr.h REQUIRED)
target_include_directories(VkLayer_sightline SYSTEM PRIVATE ${XCB_RANDR_INCLUDE_DIR})
target_sources(VkLayer_sightline PRIVATE display_watch.cpp os/wayland_refresh.cpp os/x11_refresh.cpp)
