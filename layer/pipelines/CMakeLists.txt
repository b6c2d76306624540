set(tables ${SIGHTLINE_GENERATED_DIR}/layer/command_tables.inc)
set(scripts ${PROJECT_SOURCE_DIR}/scripts)
set(table_inputs ${VULKAN_REGISTRY} ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h)
add_custom_command(
  OUTPUT ${tables}
  COMMAND Python3::Interpreter -B ${scripts}/generate_command_tables.py ${table_inputs} ${tables}
  DEPENDS
    ${table_inputs} ${scripts}/generate_command_tables.py ${scripts}/generate_layer_hooks.py
    ${scripts}/vulkan_type_tables.py)
add_custom_target(sightline_command_tables DEPENDS ${tables})
add_dependencies(VkLayer_sightline sightline_command_tables)

target_sources(VkLayer_sightline PRIVATE
  bound_state.cpp command_describer.cpp command_tables.cpp creation_handlers.cpp driver_statistics.cpp
  graphics_state.cpp pipeline_blobs.cpp pipeline_catalog.cpp pipeline_reading.cpp pipelines_module.cpp
  state_list.cpp value_text.cpp)
target_include_directories(VkLayer_sightline SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
