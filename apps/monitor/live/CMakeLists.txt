# A library of its own, so that its tests need not build the hub. It draws with the hub's small widgets.
add_library(sightline_live STATIC
  chart_columns.cpp frame_chart.cpp live_metrics.cpp live_page.cpp metric_tiles.cpp pass_table.cpp
  ../widgets/hinted_table.cpp ../widgets/labels.cpp)
set_target_properties(sightline_live PROPERTIES AUTOMOC ON)
target_include_directories(sightline_live PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(sightline_live PUBLIC sightline_ipc sightline_ui)
