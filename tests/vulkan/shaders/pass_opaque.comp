#version 450
#extension GL_EXT_buffer_reference : require
// As pass_on.comp, but it does not know what the pointer leads to.
layout(local_size_x = 1) in;
layout(buffer_reference) readonly buffer Opaque { uint word; };
struct Root { Opaque table; vec2 scale; };
layout(set = 0, binding = 1) readonly buffer Source { Root source; };
layout(set = 1, binding = 1) buffer Target { Root target; };

void main()
{
    target = source;
}
