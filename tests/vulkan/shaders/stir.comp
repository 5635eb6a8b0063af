#version 450
layout(local_size_x = 64) in;
layout(binding = 1) buffer Words { uint words[]; };

void main()
{
    words[gl_GlobalInvocationID.x] = words[gl_GlobalInvocationID.x] * 1664525u + 1013904223u;
}
