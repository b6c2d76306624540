# These keep the runners that present working. They judge no speed.
add_test(NAME Benchmark.HudCostRuns
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/benchmarks/hud_cost.py --build-dir ${PROJECT_BINARY_DIR}
    --sizes 500x500 --rounds 1 --seconds 0.2 --warm-up 0)
add_test(NAME Benchmark.StreamCostRuns
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/benchmarks/stream_cost.py --build-dir ${PROJECT_BINARY_DIR}
    --sizes 64x64 --rounds 1 --seconds 0.2 --frames 100)
set_tests_properties(Benchmark.HudCostRuns Benchmark.StreamCostRuns PROPERTIES TIMEOUT 180)
