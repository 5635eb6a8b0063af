#version 450
// See tests/programs/draw_data.h.
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 result;

layout(constant_id = 3) const int TINTS = 1;
layout(push_constant) uniform Pushed { vec2 tints[TINTS]; } pushed;
struct Part {
    int id;
    int pair[2];
};
layout(set = 0, binding = 1, std430) readonly buffer Parts { uint count; Part parts[]; };
layout(set = 0, binding = 2) uniform sampler2D picture;
layout(set = 0, binding = 3) uniform samplerBuffer table;
layout(set = 0, binding = 4) uniform sampler2D idle;

void main()
{
    result = shade * texture(picture, pushed.tints[TINTS - 1]) + texelFetch(table, parts[count - 1u].id & 1);
}
