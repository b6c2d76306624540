# A library of its own, so that its tests need not build the hub. It draws with the hub's small widgets.
add_library(sightline_live STATIC
  capture_buttons.cpp chart_columns.cpp chart_stack.cpp distribution.cpp live_page.cpp metric_chart.cpp
  metric_picker.cpp pass_table.cpp
  ../widgets/hinted_table.cpp ../widgets/labels.cpp)
set_target_properties(sightline_live PROPERTIES AUTOMOC ON)
target_include_directories(sightline_live PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(sightline_live PUBLIC sightline_live_metrics sightline_ui)
