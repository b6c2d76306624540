sightline_add_test(timeline_tests
  SOURCES layout_test.cpp motion_test.cpp pane_fixture.cpp picture_test.cpp sample_traces.cpp tracks_test.cpp
  LIBRARIES analyzer_sample_capture sightline_analyzer_timeline)
