target_sources(sightline_capture PRIVATE
  argument_list.cpp atrace.cpp clocks.cpp counter_tracks.cpp descriptors.cpp event_log.cpp ftrace.cpp
  gpu_counters.cpp gpu_work.cpp legacy_events.cpp own_notes.cpp packets.cpp perfetto_reader.cpp present_frames.cpp
  roster.cpp scheduling.cpp sequence.cpp skipped_names.cpp system_events.cpp track_events.cpp wire.cpp)
target_include_directories(sightline_capture SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(sightline_capture PRIVATE ${ZSTD_LIBRARY})
