#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Each third makes a pointer of an integer: one in a buffer, a specialization constant, and two pushed halves.
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Word { uint word; };
layout(binding = 1) readonly buffer Root { uint64_t middle; };
layout(constant_id = 0) const uint64_t FIXED = 0;
layout(push_constant) uniform Push { uint skipped, low, high; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    uint offset = uint(uv.y * 16.0) * 4u;
    if (uv.x < 0.3)
        colour = unpackUnorm4x8(Word(middle - offset).word);
    else if (uv.x < 0.6)
        colour = unpackUnorm4x8(Word(FIXED + offset).word);
    else
        colour = unpackUnorm4x8(Word(uvec2(low + offset + skipped, high)).word);
}
