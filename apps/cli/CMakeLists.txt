add_executable(sightline file_commands.cpp launch_commands.cpp main.cpp output.cpp target_commands.cpp)
target_link_libraries(sightline PRIVATE
  sightline_analysis sightline_launch CLI11::CLI11 nlohmann_json::nlohmann_json)
# The parser's templates are slow to optimize, and run once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
