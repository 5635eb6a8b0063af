#version 450
#extension GL_EXT_buffer_reference : require
// The left half follows two addresses that lie in buffers, and the right half one that was pushed.
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint words[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Link { Words next; };
layout(binding = 1) readonly buffer Root { Link link; };
layout(push_constant) uniform Push { Words pushed; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    int at = int(uv.y * 8.0) * 16 + int(uv.x * 16.0);
    colour = unpackUnorm4x8(uv.x < 0.5 ? link.next.words[at] : pushed.words[at]);
}
