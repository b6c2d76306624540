target_sources(sightline PRIVATE conclusions_json.cpp conclusions_text.cpp report_command.cpp)
