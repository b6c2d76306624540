add_executable(stream-benchmark stream_benchmark.cpp)
set_target_properties(stream-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testing)
target_link_libraries(stream-benchmark PRIVATE made_up_streams Qt6::Test)
