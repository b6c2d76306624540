#version 450

layout(push_constant) uniform Placement { vec2 corner; } placement;

void main() {
  const vec2 offsets[3] = vec2[](vec2(0, 0), vec2(0.05, 0), vec2(0, 0.05));
  gl_Position = vec4(placement.corner + offsets[gl_VertexIndex], 0, 1);
}
