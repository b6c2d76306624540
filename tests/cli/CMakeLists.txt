sightline_add_test(launch_tests SOURCES client_test.cpp launch_test.cpp LIBRARIES sightline_launch)

sightline_add_test(cli_tests
  SOURCES bad_input_test.cpp command_test.cpp diagnosis_test.cpp files_test.cpp fixture.cpp live_test.cpp
    record_test.cpp run_test.cpp variables_test.cpp
  LIBRARIES sightline_launch nlohmann_json::nlohmann_json)
add_dependencies(cli_tests sightline VkLayer_sightline)
