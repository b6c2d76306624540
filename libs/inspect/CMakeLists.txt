# What is inside a captured frame, free of Qt.
add_subdirectory(images)
add_subdirectory(commands)
