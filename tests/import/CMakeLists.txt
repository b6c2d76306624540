sightline_add_test(import_tests
  SOURCES chrome_events_test.cpp chrome_text_test.cpp files.cpp formats_test.cpp frame_log_test.cpp
  LIBRARIES sightline_analysis ZLIB::ZLIB)
