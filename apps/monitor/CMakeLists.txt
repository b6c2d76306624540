# model/ holds the state and has no widgets; widgets/ shows it.
add_library(sightline_monitor STATIC
  icon.cpp monitor_window.cpp
  model/capture_files.cpp model/capture_state.cpp model/hub.cpp model/launch_form.cpp
  model/output_lines.cpp model/program_run.cpp model/settings.cpp model/target.cpp
  model/target_list.cpp
  widgets/capture_list.cpp
  widgets/launcher_panel.cpp widgets/output_pane.cpp
  widgets/target_bar.cpp)
target_include_directories(sightline_monitor PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(sightline_monitor PUBLIC sightline_capture sightline_launch sightline_live sightline_ui)

add_executable(sightline-monitor main.cpp)
target_link_libraries(sightline-monitor PRIVATE sightline_monitor)

add_subdirectory(live)
