#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0) buffer Total { uint total; };

void main() {
  atomicAdd(total, 1);
}
