target_sources(sightline PRIVATE compare_command.cpp)
