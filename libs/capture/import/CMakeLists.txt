target_sources(sightline_capture PRIVATE ../load.cpp)
