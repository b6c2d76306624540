target_sources(sightline_analyzer_model PRIVATE
  ../model/category_filter.cpp ../model/counter_layout.cpp ../model/navigation.cpp ../model/overview_axis.cpp
  ../model/slice_layout.cpp ../model/slice_summary.cpp ../model/time_window.cpp ../model/track_arrangement.cpp
  ../model/track_layout.cpp ../model/track_tree.cpp ../model/view_history.cpp ../model/view_state.cpp)
target_link_libraries(sightline_analyzer_model PRIVATE nlohmann_json::nlohmann_json)

add_library(sightline_analyzer_timeline STATIC
  band_painter.cpp bookmark_editor.cpp canvas.cpp category_chooser.cpp commands.cpp context_menu.cpp
  counter_painter.cpp handles.cpp held_keys.cpp mouse_input.cpp overlay_painter.cpp overview_painter.cpp overview_strip.cpp
  row_painter.cpp scene.cpp scene_painter.cpp slice_style.cpp timeline.cpp timeline_actions.cpp
  timeline_pane.cpp timeline_view.cpp tooltips.cpp track_tools.cpp)
set_target_properties(sightline_analyzer_timeline PROPERTIES AUTOMOC ON)
target_link_libraries(sightline_analyzer_timeline PUBLIC sightline_analyzer_model sightline_ui)
target_link_libraries(sightline_analyzer_window PUBLIC sightline_analyzer_timeline)
