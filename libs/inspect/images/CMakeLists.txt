find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# The formats that a capture can hold. The layer links it too, so it needs no shared library.
add_library(sightline_texel_formats STATIC texel_format.cpp)
target_include_directories(sightline_texel_formats SYSTEM PRIVATE ${Vulkan_INCLUDE_DIR})
target_link_libraries(sightline_texel_formats PUBLIC sightline_base)

add_library(sightline_images STATIC captured_images.cpp frame_lookup.cpp pixels.cpp thumbnails.cpp)
target_include_directories(sightline_images SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(sightline_images PUBLIC sightline_capture sightline_texel_formats PRIVATE ${ZSTD_LIBRARY})
# It holds stb's implementation.
set_source_files_properties(thumbnails.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
