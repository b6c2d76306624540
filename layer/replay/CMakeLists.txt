target_sources(VkLayer_sightline PRIVATE api_recording.cpp os/variables_posix.cpp)
