find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

set(sources
  attachment_copy.cpp attachments.cpp image_outbox.cpp image_registry.cpp images_module.cpp jpeg.cpp
  object_hooks.cpp pass_copies.cpp pass_hooks.cpp present_copy.cpp presents.cpp resolver.cpp staging.cpp)
# They include the same large headers, so they are compiled as one even where the build is not joined.
list(TRANSFORM sources REPLACE "(.+)" "#include \"layer/images/\\1\"\n")
list(JOIN sources "" includes)
file(CONFIGURE OUTPUT joined.cpp CONTENT "${includes}")
target_sources(VkLayer_sightline PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/joined.cpp)
target_link_libraries(VkLayer_sightline PRIVATE sightline_texel_formats)
target_include_directories(VkLayer_sightline SYSTEM PRIVATE ${STB_INCLUDE_DIR})
