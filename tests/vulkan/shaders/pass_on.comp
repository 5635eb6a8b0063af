#version 450
#extension GL_EXT_buffer_reference : require
// Copies the root of table.frag from set 0 to set 1, and does not follow its pointer.
layout(local_size_x = 1) in;
layout(buffer_reference) readonly buffer Colours { vec4 values[]; };
struct Entry { Colours colours; vec2 scale; };
layout(buffer_reference) readonly buffer Table { Entry entries[]; };
struct Root { Table table; vec2 scale; };
layout(set = 0, binding = 1) readonly buffer Source { Root source; };
layout(set = 1, binding = 1) buffer Target { Root target; };

void main()
{
    target = source;
}
