add_executable(sightline-planted-causes planted_program.cpp)
target_compile_options(sightline-planted-causes PRIVATE -O0)
target_include_directories(sightline-planted-causes PRIVATE .. ${PROJECT_BINARY_DIR}/include)
target_link_libraries(sightline-planted-causes PRIVATE sightline_vulkan_harness)

sightline_add_test(findings_tests
  SOURCES causes_test.cpp conclusions_test.cpp planted_test.cpp simulated_game.cpp
  LIBRARIES sightline_analysis sightline_layer_rig)
target_compile_definitions(findings_tests PRIVATE PLANTED_PROGRAM="$<TARGET_FILE:sightline-planted-causes>")
add_dependencies(findings_tests sightline-planted-causes)
