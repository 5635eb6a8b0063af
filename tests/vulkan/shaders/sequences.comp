#version 450
#extension GL_EXT_buffer_reference : require
// Writes the stream of generated_commands.c from a like one in set 0, with its two sequences swapped.
layout(local_size_x = 1) in;
layout(buffer_reference) readonly buffer Bytes { uint first; };
struct Binding { Bytes address; uint size, format; };
struct Sequence { uint pipeline; Bytes tint; Binding vertices, indices; uint draw[5]; };
layout(set = 0, binding = 1) readonly buffer Source { Sequence source[2]; };
layout(set = 1, binding = 1) buffer Target { Sequence target[2]; };

void main()
{
    target[gl_GlobalInvocationID.x] = source[1 - gl_GlobalInvocationID.x];
}
