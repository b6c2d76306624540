set(SIGHTLINE_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

# Adds plain structs with protozero codecs for libs/<proto>.proto, included as "<proto>.wire.h".
function(sightline_add_wire_codec target proto namespace)
  set(source ${PROJECT_SOURCE_DIR}/libs/${proto}.proto)
  set(stem ${SIGHTLINE_GENERATED_DIR}/${proto}.wire)
  set(generator ${PROJECT_SOURCE_DIR}/scripts/generate_wire_codec.py)
  add_custom_command(
    OUTPUT ${stem}.h ${stem}.cpp
    COMMAND Python3::Interpreter ${generator} ${source} ${namespace} ${stem}
    DEPENDS ${generator} ${source})
  target_sources(${target} PRIVATE ${stem}.h ${stem}.cpp)
  set_source_files_properties(${stem}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} SYSTEM PUBLIC ${SIGHTLINE_GENERATED_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
endfunction()

# Adds protoc's classes for libs/<proto>.proto, included as "<proto>.pb.h". Not for the layer.
function(sightline_add_protobuf target proto)
  set(source ${PROJECT_SOURCE_DIR}/libs/${proto}.proto)
  set(stem ${SIGHTLINE_GENERATED_DIR}/${proto}.pb)
  add_custom_command(
    OUTPUT ${stem}.h ${stem}.cc
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/libs --cpp_out=${SIGHTLINE_GENERATED_DIR} ${source}
    DEPENDS ${source})
  target_sources(${target} PRIVATE ${stem}.h ${stem}.cc)
  set_source_files_properties(${stem}.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} SYSTEM PUBLIC ${SIGHTLINE_GENERATED_DIR})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf-lite)
endfunction()

file(MAKE_DIRECTORY ${SIGHTLINE_GENERATED_DIR})
