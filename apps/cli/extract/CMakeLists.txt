target_sources(sightline PRIVATE extract_command.cpp)
