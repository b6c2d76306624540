add_library(sightline_replay STATIC player.cpp replay.cpp source.cpp)
target_link_libraries(sightline_replay PUBLIC sightline_capture PRIVATE sightline_launch)
