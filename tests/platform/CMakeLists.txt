add_executable(sightline-bound bound_program.cpp)
target_compile_options(sightline-bound PRIVATE -O0)
target_link_libraries(sightline-bound PRIVATE sightline_vulkan_harness)

sightline_add_test(platform_tests
  SOURCES display_test.cpp queue_test.cpp range_test.cpp rules_test.cpp verdict_test.cpp
  LIBRARIES sightline_layer_rig sightline_analysis)
add_dependencies(platform_tests sightline sightline-bound sightline-scenarios sightline-window)
