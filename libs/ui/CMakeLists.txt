add_library(sightline_ui STATIC
  application.cpp banner.cpp job.cpp job_indicator.cpp plain_text.cpp table_copy.cpp theme.cpp)
set_target_properties(sightline_ui PROPERTIES AUTOMOC ON)
target_link_libraries(sightline_ui PUBLIC sightline_base Qt6::Widgets)
