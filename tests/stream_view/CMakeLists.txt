add_library(made_up_streams STATIC made_up_stream.cpp)
target_link_libraries(made_up_streams PUBLIC made_up_runs sightline_analyzer_window)

sightline_add_test(stream_view_tests
  SOURCES comparison_view_test.cpp stream_view_test.cpp
  LIBRARIES made_up_streams Qt6::Test)
add_dependencies(stream_view_tests labelled-passes sightline VkLayer_sightline)
