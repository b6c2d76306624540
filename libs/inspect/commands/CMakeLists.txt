add_library(sightline_inspect_commands STATIC
  bars.cpp captured_frames.cpp command_nesting.cpp command_tree.cpp outline.cpp pipelines.cpp syntax.cpp)
target_link_libraries(sightline_inspect_commands PUBLIC sightline_analysis sightline_images)

find_package(SPIRV-Tools REQUIRED)
find_library(SPIRV_CROSS_LIBRARY spirv-cross-c-shared REQUIRED)
find_path(SPIRV_CROSS_INCLUDE_DIR spirv_cross/spirv_cross_c.h REQUIRED)

# A program of its own: SPIRV-Cross can crash or run for ever on a module that passes validation.
add_executable(sightline-shader-text shader_text/main.cpp shader_text/os/limits_posix.cpp shader_text/translation.cpp)
set_target_properties(sightline-shader-text PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_include_directories(sightline-shader-text SYSTEM PRIVATE ${SPIRV_CROSS_INCLUDE_DIR})
target_link_libraries(sightline-shader-text PRIVATE sightline_base SPIRV-Tools-static ${SPIRV_CROSS_LIBRARY})
