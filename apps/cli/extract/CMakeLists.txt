find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

target_sources(sightline PRIVATE extract_command.cpp png_file.cpp)
target_link_libraries(sightline PRIVATE sightline_images fmt::fmt-header-only)
target_include_directories(sightline SYSTEM PRIVATE ${STB_INCLUDE_DIR})
