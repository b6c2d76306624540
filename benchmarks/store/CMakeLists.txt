add_library(sightline_capture_generator STATIC capture_generator.cpp game_simulation.cpp)
target_include_directories(sightline_capture_generator PUBLIC ${PROJECT_SOURCE_DIR}/benchmarks)
target_link_libraries(sightline_capture_generator PUBLIC sightline_recording)

add_executable(store-benchmark open_benchmark.cpp)
set_target_properties(store-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testing)
target_link_libraries(store-benchmark PRIVATE sightline_capture_generator sightline_capture)

# Keeps the runner working. It judges no speed, but fails if a generated capture does not load whole.
add_test(NAME Benchmark.GeneratedCapturesOpen
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/open.py --build-dir ${PROJECT_BINARY_DIR}
    --slices 100000 --rounds 1)
