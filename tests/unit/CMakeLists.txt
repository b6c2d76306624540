add_library(sightline_metadata_reference STATIC)
sightline_add_protobuf(sightline_metadata_reference capture/metadata)
target_compile_options(sightline_metadata_reference PRIVATE -O0)

sightline_add_test(unit_tests
  SOURCES base_test.cpp builder_test.cpp format_test.cpp language_test.cpp loading_test.cpp pool_test.cpp sample.cpp
    store_test.cpp support_test.cpp timeline_test.cpp transport_test.cpp
  LIBRARIES sightline_capture_generator sightline_ipc sightline_metadata_reference nlohmann_json::nlohmann_json)
