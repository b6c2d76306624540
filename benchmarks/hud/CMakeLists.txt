# Keeps the runner working. It judges no speed.
add_test(NAME Benchmark.HudCostRuns
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hud_cost.py --build-dir ${PROJECT_BINARY_DIR}
    --sizes 500x500 --rounds 1 --seconds 0.2 --warm-up 0)
set_tests_properties(Benchmark.HudCostRuns PROPERTIES TIMEOUT 180)
