#version 450
#extension GL_EXT_buffer_reference : require
// Each half follows a pointer to a table, and its entry's pointer to colours. Floats lie beside each pointer.
layout(buffer_reference) readonly buffer Colours { vec4 values[]; };
struct Entry { Colours colours; vec2 scale; };
layout(buffer_reference) readonly buffer Table { Entry entries[]; };
layout(binding = 1) readonly buffer Root { Table table; vec2 scale; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    int entry = int(uv.x * 2.0);
    vec4 value = table.entries[entry].colours.values[int(uv.y * 2.0)];
    vec2 both = table.entries[entry].scale * scale;
    colour = vec4(value.rg * both.x + both.y, value.b + uv.x * 0.25, 1.0);
}
