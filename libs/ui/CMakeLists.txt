add_library(sightline_ui STATIC application.cpp banner.cpp plain_text.cpp theme.cpp)
target_link_libraries(sightline_ui PUBLIC sightline_base Qt6::Widgets)
