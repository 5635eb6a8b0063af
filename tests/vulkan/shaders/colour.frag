#version 450
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = value * vec4(0.5 + uv * 0.5, 1.0, 1.0);
}
