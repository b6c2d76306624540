add_executable(labelled-passes program/main.cpp)
target_link_libraries(labelled-passes PRIVATE sightline_vulkan_harness)

add_library(made_up_runs STATIC made_up_run.cpp)
target_include_directories(made_up_runs PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(made_up_runs PUBLIC sightline_capture)

sightline_add_test(compare_tests
  SOURCES command_test.cpp comparison_test.cpp
  LIBRARIES made_up_runs sightline_compare sightline_layer_rig nlohmann_json::nlohmann_json)
add_dependencies(compare_tests labelled-passes sightline)
