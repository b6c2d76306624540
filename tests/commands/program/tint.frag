#version 450
layout(constant_id = 3) const int kSteps = 1;
layout(constant_id = 8) const float kTint = 1.0;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(kTint * kSteps);
}
