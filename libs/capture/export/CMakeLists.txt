# The layer's JSON has the notes too.
target_sources(sightline_recording PRIVATE notes.cpp)

target_sources(sightline_capture PRIVATE
  ../export.cpp chrome_json_export.cpp frames_csv_export.cpp note_reading.cpp perfetto_export.cpp selection.cpp
  sqlite_database.cpp sqlite_export.cpp)
target_link_libraries(sightline_capture PRIVATE SQLite::SQLite3)
