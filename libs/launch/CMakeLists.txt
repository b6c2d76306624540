add_library(sightline_launch STATIC
  checks.cpp environment.cpp installation.cpp launch.cpp launch_watcher.cpp words.cpp
  os/child_process_linux.cpp os/directory_watch_linux.cpp os/permissions_linux.cpp)
target_link_libraries(sightline_launch PUBLIC sightline_ipc)
