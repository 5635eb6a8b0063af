#version 450
// As pass_on.comp, but it takes all for floats.
layout(local_size_x = 1) in;
layout(set = 0, binding = 1) readonly buffer Source { vec4 source; };
layout(set = 1, binding = 1) buffer Target { vec4 target; };

void main()
{
    target = source;
}
