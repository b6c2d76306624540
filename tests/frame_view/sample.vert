#version 450
layout(location = 0) in vec3 harbour_position;
void main() {
  gl_Position = vec4(harbour_position, 1.0);
}
