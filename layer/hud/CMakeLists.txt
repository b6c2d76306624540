# The font and the shader are compiled into the layer, which reads no data files.
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_file(SIGHTLINE_HUD_FONT DejaVuSansMono.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts truetype TTF REQUIRED)

add_executable(sightline-bake-font bake_font.cpp)
target_include_directories(sightline-bake-font PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(sightline-bake-font SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(sightline-bake-font PRIVATE -O0)
set_target_properties(sightline-bake-font PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(font ${SIGHTLINE_GENERATED_DIR}/hud_font_data.h)
set(shader ${SIGHTLINE_GENERATED_DIR}/hud_shader.h)
add_custom_command(
  OUTPUT ${font}
  COMMAND sightline-bake-font ${SIGHTLINE_HUD_FONT} ${font}
  DEPENDS sightline-bake-font ${SIGHTLINE_HUD_FONT})
add_custom_command(
  OUTPUT ${shader}
  COMMAND ${GLSLANG} --quiet -V --vn hud_shader -o ${shader} ${CMAKE_CURRENT_SOURCE_DIR}/hud.comp
  DEPENDS hud.comp)
add_custom_target(sightline_hud_data DEPENDS ${font} ${shader})

# What the HUD shows, which needs no device.
add_library(sightline_hud STATIC font.cpp history.cpp hud.cpp layout.cpp palette.cpp picture.cpp)
target_include_directories(sightline_hud PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sightline_hud PUBLIC sightline_recording sightline_transport Vulkan::Headers)
add_dependencies(sightline_hud sightline_hud_data)

target_sources(VkLayer_sightline PRIVATE
  device_objects.cpp image_stamp.cpp overlay.cpp present_handlers.cpp swapchain_plan.cpp)
target_link_libraries(VkLayer_sightline PRIVATE sightline_hud)
