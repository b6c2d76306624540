add_library(sightline_test_support STATIC
  child.cpp environment.cpp scratch.cpp slices.cpp virtual_display.cpp)
target_include_directories(sightline_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(sightline_test_support PRIVATE
  SIGHTLINE_BUILD_DIR="${PROJECT_BINARY_DIR}" SIGHTLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(sightline_test_support PRIVATE -O0)
target_link_libraries(sightline_test_support PUBLIC GTest::gtest_main GTest::gmock sightline_capture)
