sightline_add_test(live_tests SOURCES model_test.cpp page_test.cpp LIBRARIES sightline_live Qt6::Test)
add_dependencies(live_tests VkLayer_sightline)
