target_sources(VkLayer_sightline PRIVATE
  collector.cpp itt_collector.cpp names.cpp overlapped_tasks.cpp program_api.cpp task_sampler.cpp
  thread_tasks.cpp os/function_name_linux.cpp)

configure_file(${PROJECT_SOURCE_DIR}/include/sightline.h ${PROJECT_BINARY_DIR}/include/sightline.h COPYONLY)
