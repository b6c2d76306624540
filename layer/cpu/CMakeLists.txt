target_sources(VkLayer_sightline PRIVATE cpu_sampler.cpp)
