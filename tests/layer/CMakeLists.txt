add_library(sightline_layer_rig STATIC rig.cpp)
target_compile_options(sightline_layer_rig PRIVATE -O0)
target_link_libraries(sightline_layer_rig PUBLIC sightline_test_support sightline_ipc sightline_vulkan_harness)
add_dependencies(sightline_layer_rig VkLayer_sightline VkLayer_sightline_test_shim)

sightline_add_test(layer_tests
  SOURCES
    directed_run.cpp expectations.cpp
    content_test.cpp flight_test.cpp host_test.cpp links_test.cpp programs_test.cpp scenarios_test.cpp
    survival_test.cpp timing_test.cpp
    # The layer exports nothing, so its pure parts are compiled again.
    ${PROJECT_SOURCE_DIR}/layer/gpu/sync_links.cpp ${PROJECT_SOURCE_DIR}/layer/service/trigger_watch.cpp
  LIBRARIES sightline_layer_rig nlohmann_json::nlohmann_json)
target_include_directories(layer_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(layer_tests
  VkLayer_sightline VkLayer_sightline_test_shim sightline-scenarios sightline-scenarios-exporting)
