target_sources(VkLayer_sightline PRIVATE
  counter_choice.cpp counter_pool.cpp counters_module.cpp counting_module.cpp os/counter_permission.cpp)
