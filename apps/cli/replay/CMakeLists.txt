target_sources(sightline PRIVATE replay_command.cpp)
