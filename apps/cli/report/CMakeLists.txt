target_sources(sightline PRIVATE report_command.cpp)
