add_subdirectory(harness)
add_subdirectory(scenarios)
add_subdirectory(shim)
