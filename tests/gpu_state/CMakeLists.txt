set(fakes ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fake_gpu)
add_library(VkLayer_sightline_fake_gpu MODULE fake_gpu/layer.cpp fake_gpu/performance_queries.cpp)
target_include_directories(VkLayer_sightline_fake_gpu PRIVATE .)
target_link_libraries(VkLayer_sightline_fake_gpu PRIVATE Vulkan::Headers)
target_link_options(VkLayer_sightline_fake_gpu PRIVATE -Wl,-z,nodelete)
configure_file(fake_gpu/manifest.json ${fakes}/VkLayer_sightline_fake_gpu.json COPYONLY)

add_library(sightline_fake_nvml MODULE fake_gpu/nvml.cpp)
set_target_properties(sightline_fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)
set_target_properties(VkLayer_sightline_fake_gpu sightline_fake_nvml PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${fakes})

add_executable(sightline-gpu-state-program program.cpp)
target_link_libraries(sightline-gpu-state-program PRIVATE sightline_vulkan_harness)
foreach(target VkLayer_sightline_fake_gpu sightline_fake_nvml sightline-gpu-state-program)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

set(probes ${PROJECT_SOURCE_DIR}/layer/gpu_state)
sightline_add_test(gpu_state_tests
  SOURCES
    counters_test.cpp state_test.cpp store_test.cpp sysfs_test.cpp
    ../layer/directed_run.cpp ../layer/expectations.cpp
    # The layer exports nothing, so its pure parts are compiled again.
    ${probes}/allocation_book.cpp ${probes}/os/drm_clients.cpp ${probes}/os/sysfs_probe.cpp ${probes}/os/system_files.cpp
  LIBRARIES sightline_layer_rig sightline_analysis)
target_include_directories(gpu_state_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(gpu_state_tests
  VkLayer_sightline_fake_gpu sightline_fake_nvml sightline-gpu-state-program sightline-scenarios)
