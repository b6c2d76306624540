add_subdirectory(program)

find_library(XCB_LIBRARY xcb REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

sightline_add_test(image_tests
  SOURCES
    ../hud/screen.cpp ../hud/window_rig.cpp
    attachments_test.cpp decoding_test.cpp extract_test.cpp presented_test.cpp
  LIBRARIES sightline_images sightline_hud sightline_layer_rig ${XCB_LIBRARY})
target_include_directories(image_tests SYSTEM PRIVATE ${STB_INCLUDE_DIR})
add_dependencies(image_tests sightline sightline-scenes sightline-window)
