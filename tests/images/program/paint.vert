#version 450
layout(push_constant) uniform Paint { vec4 colour; float depth; };
layout(location = 0) in float more_blue;
layout(location = 0) flat out vec4 painted;

void main() {
  gl_Position = vec4((gl_VertexIndex & 1) * 2 - 1, (gl_VertexIndex & 2) - 1, depth, 1);
  painted = colour + vec4(0, 0, more_blue, 0);
}
