#version 450
layout(location = 0) flat in vec4 painted;
layout(location = 0) out vec4 colour;

void main() {
  colour = painted;
}
