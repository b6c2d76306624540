add_executable(sightline-task-client client/main.cpp client/static_part.cpp)
target_include_directories(sightline-task-client PRIVATE ${PROJECT_BINARY_DIR}/include)
target_compile_options(sightline-task-client PRIVATE -O0)
target_link_libraries(sightline-task-client PRIVATE sightline_vulkan_harness ${CMAKE_DL_LIBS})

add_executable(sightline-c99-client client/c99.c)
target_include_directories(sightline-c99-client PRIVATE ${PROJECT_BINARY_DIR}/include)
target_compile_options(sightline-c99-client PRIVATE -pedantic-errors)
set_target_properties(sightline-c99-client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(sightline-c99-client PRIVATE ${CMAKE_DL_LIBS})

sightline_add_test(task_tests SOURCES tasks_test.cpp LIBRARIES sightline_layer_rig)
add_dependencies(task_tests sightline sightline-task-client sightline-c99-client)

# A benchmark, which docs/instrumenting.md cites.
add_executable(sightline-zone-cost client/cost.c)
target_include_directories(sightline-zone-cost PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(sightline-zone-cost PRIVATE ${CMAKE_DL_LIBS})
