target_sources(sightline_analyzer_model PRIVATE
  ../model/navigation.cpp ../model/slice_layout.cpp ../model/time_window.cpp ../model/track_layout.cpp
  ../model/view_state.cpp)
target_link_libraries(sightline_analyzer_model PRIVATE nlohmann_json::nlohmann_json)

target_sources(sightline_analyzer_window PRIVATE
  frame_strip.cpp held_keys.cpp row_painter.cpp scene.cpp scene_painter.cpp slice_style.cpp timeline_view.cpp
  timeline_pane.cpp)
