find_library(XCB_LIBRARY xcb REQUIRED)
find_library(XLIB_LIBRARY X11 REQUIRED)
find_library(XKBCOMMON_LIBRARY xkbcommon REQUIRED)

add_executable(sightline-window program/main.cpp program/window.cpp)
target_compile_options(sightline-window PRIVATE -O0)
target_include_directories(sightline-window PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sightline-window PRIVATE sightline_vulkan_harness ${XCB_LIBRARY} ${XLIB_LIBRARY})

sightline_add_test(hud_tests
  SOURCES
    ${PROJECT_SOURCE_DIR}/layer/os/xkb_keymap.cpp screen.cpp window_rig.cpp
    drawing_test.cpp keys_test.cpp layout_test.cpp presents_test.cpp
  LIBRARIES sightline_hud sightline_layer_rig ${XCB_LIBRARY} ${XKBCOMMON_LIBRARY})
add_dependencies(hud_tests VkLayer_sightline VkLayer_sightline_test_shim sightline-window)
