add_library(sightline_scenario_objects OBJECT
  commands.cpp creation.cpp directed.cpp labels.cpp main.cpp passes.cpp process.cpp rays.cpp submits.cpp
  surface.cpp timing.cpp)
target_compile_definitions(sightline_scenario_objects PRIVATE VULKAN_REGISTRY="${VULKAN_REGISTRY}")
target_compile_options(sightline_scenario_objects PRIVATE -O0)
target_link_libraries(sightline_scenario_objects PUBLIC sightline_vulkan_harness)

add_executable(sightline-scenarios)
target_link_libraries(sightline-scenarios PRIVATE sightline_scenario_objects)

# Like many games, this one offers its own copy of the C++ library to everything that it loads.
add_executable(sightline-scenarios-exporting)
target_link_libraries(sightline-scenarios-exporting PRIVATE sightline_scenario_objects)
target_link_options(sightline-scenarios-exporting PRIVATE -rdynamic -static-libstdc++)
