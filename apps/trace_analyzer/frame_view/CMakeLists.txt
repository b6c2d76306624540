target_sources(sightline_analyzer_window PRIVATE
  chart_panel.cpp chart_scene.cpp chart_view.cpp code_view.cpp command_description.cpp command_model.cpp
  command_panel.cpp frame_controls.cpp frame_lists.cpp frame_view.cpp image_canvas.cpp image_panel.cpp shader_panel.cpp
  shader_translation.cpp)
target_link_libraries(sightline_analyzer_window PUBLIC sightline_inspect_commands)
add_dependencies(sightline_analyzer_window sightline-shader-text)
