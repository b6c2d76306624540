include(GoogleTest)

# Test programs stay out of bin/, which holds what is installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testing)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testing)

function(sightline_add_test target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${ARG_SOURCES})
  target_link_libraries(${target} PRIVATE sightline_test_support ${ARG_LIBRARIES})
  # Tests are long to compile and short to run.
  target_compile_options(${target} PRIVATE -O0)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 180)
endfunction()

add_subdirectory(support)
add_subdirectory(programs)
add_subdirectory(unit)
add_subdirectory(import)
add_subdirectory(exchange)
add_subdirectory(layer)
add_subdirectory(hud)
add_subdirectory(cli)
if(SIGHTLINE_BUILD_WINDOWS)
  add_subdirectory(analyzer)
  add_subdirectory(timeline)
  add_subdirectory(monitor)
  add_subdirectory(live)
endif()
