target_sources(sightline_analyzer_model PRIVATE
  ../model/navigation.cpp ../model/slice_layout.cpp ../model/time_window.cpp ../model/track_layout.cpp)

target_sources(sightline_analyzer_window PRIVATE
  frame_strip.cpp held_keys.cpp row_painter.cpp scene.cpp scene_painter.cpp slice_style.cpp timeline_view.cpp)
