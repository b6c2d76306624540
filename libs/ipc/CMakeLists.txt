# Sockets and framing, which the layer links too.
add_library(sightline_transport STATIC connection.cpp os/local_socket_posix.cpp)
sightline_add_wire_codec(sightline_transport ipc/protocol sightline::wire)
target_link_libraries(sightline_transport PUBLIC sightline_base)

# The client's side, for the monitor and the command line.
add_library(sightline_ipc STATIC discovery.cpp target_client.cpp)
sightline_add_protobuf(sightline_ipc ipc/protocol)
target_link_libraries(sightline_ipc PUBLIC sightline_transport)

# What the monitor's live page and `sightline watch` make of the metrics.
add_library(sightline_live_metrics STATIC live/frame_sample.cpp live/live_metrics.cpp live/metric_text.cpp)
target_link_libraries(sightline_live_metrics PUBLIC sightline_analysis sightline_ipc)
