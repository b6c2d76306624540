sightline_add_test(layer_tests
  SOURCES
    expectations.cpp rig.cpp
    content_test.cpp host_test.cpp programs_test.cpp scenarios_test.cpp survival_test.cpp timing_test.cpp
  LIBRARIES sightline_ipc sightline_vulkan_harness nlohmann_json::nlohmann_json)
add_dependencies(layer_tests
  VkLayer_sightline VkLayer_sightline_test_shim sightline-scenarios sightline-scenarios-exporting)
