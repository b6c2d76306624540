target_sources(sightline_capture PRIVATE ../export.cpp)
