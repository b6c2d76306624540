add_library(sightline_analysis STATIC
  allocations.cpp conclusions.cpp gpu_clock.cpp run_verdict.cpp flame_graph.cpp frame_statistics.cpp hitches.cpp nesting.cpp range_statistics.cpp scope.cpp search.cpp
  slice_totals.cpp top_slices.cpp)
target_link_libraries(sightline_analysis PUBLIC sightline_capture)
