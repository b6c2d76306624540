target_sources(sightline_capture PRIVATE ../load.cpp inflate.cpp)
target_link_libraries(sightline_capture PRIVATE ZLIB::ZLIB)
