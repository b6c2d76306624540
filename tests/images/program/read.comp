#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Reads an image without copying from it, so that the program need not ask for that usage.
layout(binding = 0) uniform TEXTURE source;
layout(binding = 1) buffer Output { vec4 pixels[]; };

void main() {
  pixels[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = vec4(texelFetch(source, PLACE(gl_WorkGroupID + uvec3(0, 0, 1)), 0));
}
