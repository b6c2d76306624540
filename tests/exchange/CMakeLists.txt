sightline_add_test(exchange_tests
  SOURCES android_test.cpp export_test.cpp packets_test.cpp round_trip_test.cpp samples.cpp track_event_test.cpp
    traces.cpp
  LIBRARIES sightline_capture_generator SQLite::SQLite3 ZLIB::ZLIB ${ZSTD_LIBRARY})
