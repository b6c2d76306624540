target_sources(sightline_recording PRIVATE history.cpp ring.cpp saving.cpp unfinished_work.cpp ../pool/capture_file.cpp)
