target_sources(sightline_analyzer_model PRIVATE frame_columns.cpp frame_difference.cpp frame_list.cpp)
target_link_libraries(sightline_analyzer_model PUBLIC sightline_compare)

target_sources(sightline_analyzer_window PRIVATE
  chart_painter.cpp chart_scene.cpp difference_panel.cpp filmstrip.cpp frame_actions.cpp frame_chart.cpp
  frame_table.cpp stream_page.cpp stream_view.cpp)
target_link_libraries(sightline_analyzer_window PUBLIC sightline_images PRIVATE sightline_replay)
