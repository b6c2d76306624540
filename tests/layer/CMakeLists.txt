sightline_add_test(layer_tests
  SOURCES
    expectations.cpp rig.cpp
    content_test.cpp host_test.cpp programs_test.cpp scenarios_test.cpp survival_test.cpp timing_test.cpp
  LIBRARIES sightline_ipc sightline_vulkan_harness nlohmann_json::nlohmann_json)
add_dependencies(layer_tests
  VkLayer_sightline VkLayer_sightline_test_shim sightline-scenarios sightline-scenarios-exporting)

sightline_add_test(flight_tests
  SOURCES
    directed_run.cpp expectations.cpp rig.cpp flight_test.cpp links_test.cpp
    ${PROJECT_SOURCE_DIR}/layer/gpu/sync_links.cpp ${PROJECT_SOURCE_DIR}/layer/service/trigger_watch.cpp
  LIBRARIES sightline_ipc sightline_vulkan_harness)
target_include_directories(flight_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(flight_tests VkLayer_sightline VkLayer_sightline_test_shim sightline-scenarios)

sightline_add_test(language_tests SOURCES ../unit/base_language_test.cpp)
