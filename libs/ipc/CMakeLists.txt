# Sockets and framing, which the layer links too.
add_library(sightline_transport STATIC connection.cpp os/local_socket_posix.cpp)
sightline_add_wire_codec(sightline_transport ipc/protocol sightline::wire)
target_link_libraries(sightline_transport PUBLIC sightline_base)
