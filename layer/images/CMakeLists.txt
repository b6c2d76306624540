find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

target_sources(VkLayer_sightline PRIVATE
  attachment_copy.cpp attachments.cpp image_outbox.cpp image_registry.cpp images_module.cpp jpeg.cpp
  object_hooks.cpp pass_copies.cpp pass_hooks.cpp present_copy.cpp presents.cpp resolver.cpp staging.cpp)
target_link_libraries(VkLayer_sightline PRIVATE sightline_texel_formats)
target_include_directories(VkLayer_sightline SYSTEM PRIVATE ${STB_INCLUDE_DIR})
