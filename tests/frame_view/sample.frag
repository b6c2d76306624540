#version 450
layout(set = 0, binding = 3) uniform sampler2D water_texture;
layout(location = 0) out vec4 shaded_colour;
void main() {
  shaded_colour = texture(water_texture, gl_FragCoord.xy) * 0.625;
}
