set(shaders ${CMAKE_CURRENT_BINARY_DIR}/shaders)
file(MAKE_DIRECTORY ${shaders})
add_executable(sightline-known-work program/main.cpp program/pipeline_kinds.cpp program/scene.cpp program/stage.cpp)
target_compile_options(sightline-known-work PRIVATE -O0)
target_compile_definitions(sightline-known-work PRIVATE KNOWN_SHADERS="${shaders}")
target_include_directories(sightline-known-work PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sightline-known-work PRIVATE sightline_vulkan_harness)
foreach(shader block.comp cover.vert idle.rgen tint.frag)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/program/${shader})
  add_custom_command(
    OUTPUT ${shaders}/${shader}.spv
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -o ${shaders}/${shader}.spv ${source}
    DEPENDS ${source})
  target_sources(sightline-known-work PRIVATE ${shaders}/${shader}.spv)
endforeach()

set(directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/executables_shim)
add_library(VkLayer_sightline_executables_shim MODULE executables_shim.cpp)
target_include_directories(VkLayer_sightline_executables_shim PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(VkLayer_sightline_executables_shim PRIVATE Vulkan::Headers)
target_link_options(VkLayer_sightline_executables_shim PRIVATE -Wl,-z,nodelete)
set_target_properties(VkLayer_sightline_executables_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${directory})
configure_file(executables_shim.json ${directory}/VkLayer_sightline_executables_shim.json COPYONLY)

set(gpu ${PROJECT_SOURCE_DIR}/layer/gpu)
sightline_add_test(commands_tests
  SOURCES
    commands_test.cpp companions_test.cpp pipelines_test.cpp readers_test.cpp
    # The layer exports nothing, so its pure parts are compiled again.
    ${gpu}/bound_shaders.cpp ${gpu}/command_notes.cpp ${gpu}/playback.cpp ${gpu}/recording.cpp
  LIBRARIES sightline_layer_rig)
target_include_directories(commands_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(commands_tests PRIVATE KNOWN_SHADERS="${shaders}")
add_dependencies(commands_tests sightline-known-work sightline-scenarios VkLayer_sightline_executables_shim)
