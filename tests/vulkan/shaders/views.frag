#version 450
#extension GL_EXT_multiview : require
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(uv * value.x, gl_ViewIndex * 0.5, 1.0);
}
