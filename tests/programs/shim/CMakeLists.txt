set(directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/shim)
add_library(VkLayer_sightline_test_shim MODULE
  clock.cpp dispatch.cpp display.cpp presents.cpp queues.cpp recordings.cpp tiler.cpp)
target_include_directories(VkLayer_sightline_test_shim PRIVATE ..)
target_link_libraries(VkLayer_sightline_test_shim PRIVATE sightline_base Vulkan::Headers)
target_link_options(VkLayer_sightline_test_shim PRIVATE -Wl,-z,nodelete)
set_target_properties(VkLayer_sightline_test_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${directory})
configure_file(manifest.json ${directory}/VkLayer_sightline_test_shim.json COPYONLY)
