# What to show and where, free of Qt.
add_library(sightline_analyzer_model STATIC model/description.cpp model/document.cpp)
target_include_directories(sightline_analyzer_model PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(sightline_analyzer_model PUBLIC sightline_analysis)

add_library(sightline_analyzer_window STATIC
  background_jobs.cpp capture_page.cpp main_window.cpp
  panels/details_panel.cpp panels/message_page.cpp panels/totals_panel.cpp)
set_target_properties(sightline_analyzer_window PROPERTIES AUTOMOC ON)
target_link_libraries(sightline_analyzer_window PUBLIC sightline_analyzer_model sightline_ui)

add_executable(sightline-analyzer main.cpp)
target_link_libraries(sightline-analyzer PRIVATE sightline_analyzer_window)

add_subdirectory(timeline)
