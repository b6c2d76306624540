target_sources(sightline_capture PRIVATE ../export.cpp)

# The layer's JSON has the notes too.
target_sources(sightline_recording PRIVATE notes.cpp)
