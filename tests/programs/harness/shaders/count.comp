#version 450
layout(local_size_x = 1) in;
layout(push_constant) uniform Constants { uint slot; uint effort; };
layout(binding = 0) buffer Counters { uint scratch; uint counters[]; };

void main() {
  uint state = slot;
  for (uint i = 0; i < effort; ++i) {
    for (uint j = 0; j < 1000; ++j) state = (state ^ (state >> 7)) * 1664525u + j;
  }
  atomicAdd(scratch, state);
  atomicAdd(counters[slot], 1);
}
