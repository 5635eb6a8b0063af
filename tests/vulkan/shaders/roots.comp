#version 450
#extension GL_EXT_buffer_reference : require
// As store.comp, but the address lies in one of many descriptors.
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Words { uint words[64]; };
layout(binding = 1) readonly buffer Root { Words block; } roots[12];

void main()
{
    roots[0].block.words[gl_LocalInvocationIndex] = roots[0].block.words[gl_LocalInvocationIndex] * 1664525u + 1u;
}
