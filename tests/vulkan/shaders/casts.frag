#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Each quarter casts an integer that it finds in another way. `number` is read, but never cast.
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Word { uint word; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint words[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Link { uint64_t next; };
struct Node { uint64_t number, words, link; };
layout(binding = 1) readonly buffer Nodes { uint64_t either[2]; Node nodes[]; };
layout(push_constant) uniform Push { uvec2 pushed; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

uint64_t moved(uint64_t address, uint index)
{
    return address + 4ul * index;
}

void main()
{
    uint row = uint(uv.y * 16.0), word;
    Node node = nodes[row % 2u];
    if (uv.x < 0.25)
        word = Words(node.words).words[row] + (node.number == 0ul ? 1u : 0u);
    else if (uv.x < 0.5)
        word = Word(moved(Link(node.link).next, row)).word;
    else if (uv.x < 0.75)
        word = row < 8u ? Word(either[row % 2u]).word : Words(either[row % 2u]).words[row];
    else
        word = Words(pushed).words[row];
    colour = unpackUnorm4x8(word);
}
