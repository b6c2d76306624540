#version 450
// Vertex N is a point on pixel N of a 64 by 64 canvas.
void main() {
  vec2 pixel = vec2(gl_VertexIndex % 64, gl_VertexIndex / 64 % 64) + 0.5;
  gl_Position = vec4(pixel / 32.0 - 1.0, 0.0, 1.0);
  gl_PointSize = 1.0;
}
