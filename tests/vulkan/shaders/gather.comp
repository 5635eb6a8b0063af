#version 450
// Copies words from the buffer of set 0 to that of set 1. Only the code says that the first is not written.
layout(local_size_x = 2) in;
layout(set = 0, binding = 1) buffer Source { uint source[]; };
layout(set = 1, binding = 1) buffer Target { uint target[]; };

void main()
{
    target[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x];
}
