#version 450
// The push constant, and ten times that in a second attachment; nothing if its alpha is zero.
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 bright;

void main()
{
    if (value.a == 0.0)
        discard;
    colour = value;
    bright = value * 10.0;
}
