add_executable(sightline-scenes main.cpp objects.cpp pipelines.cpp stage.cpp)
target_compile_options(sightline-scenes PRIVATE -O0)
target_include_directories(sightline-scenes PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(sightline-scenes SYSTEM PRIVATE ${SIGHTLINE_GENERATED_DIR}/shaders)
target_link_libraries(sightline-scenes PRIVATE sightline_vulkan_harness)

function(add_scene_shader array shader)
  set(header ${SIGHTLINE_GENERATED_DIR}/shaders/${array}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 ${ARGN} --vn ${array} -o ${header} ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader})
  target_sources(sightline-scenes PRIVATE ${header})
endfunction()

add_scene_shader(paint_vert paint.vert)
add_scene_shader(paint_frag paint.frag)
foreach(texture texture2D texture2DMS utexture2D)
  add_scene_shader(read_${texture} read.comp -DTEXTURE=${texture} -DPLACE=ivec2)
endforeach()
add_scene_shader(read_texture3D read.comp -DTEXTURE=texture3D -DPLACE=ivec3)
