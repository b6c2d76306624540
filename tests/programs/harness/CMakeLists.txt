add_library(sightline_vulkan_harness STATIC
  canvas.cpp canvas_pipeline.cpp commands.cpp counters.cpp device.cpp ledger.cpp outcome.cpp shaders.cpp)
target_include_directories(sightline_vulkan_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_include_directories(sightline_vulkan_harness SYSTEM PRIVATE ${SIGHTLINE_GENERATED_DIR}/shaders)
target_link_libraries(sightline_vulkan_harness PUBLIC sightline_base Vulkan::Vulkan)

file(MAKE_DIRECTORY ${SIGHTLINE_GENERATED_DIR}/shaders)
foreach(shader count.comp count.rgen one.frag point.mesh point.vert)
  string(REPLACE . _ array ${shader})
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader})
  set(header ${SIGHTLINE_GENERATED_DIR}/shaders/${array}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 --vn ${array} -o ${header} ${source}
    DEPENDS ${source})
  target_sources(sightline_vulkan_harness PRIVATE ${header})
endforeach()
