#version 450
#extension GL_EXT_buffer_reference : require
// Changes each word of a block, which it is given the address of, to a value that depends on what it was.
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Words { uint words[64]; };
layout(push_constant) uniform Push { Words block; };

void main()
{
    block.words[gl_LocalInvocationIndex] = block.words[gl_LocalInvocationIndex] * 1664525u + 1013904223u;
}
