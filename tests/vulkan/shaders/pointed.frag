#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) readonly buffer Tint { vec4 value; };
layout(push_constant) uniform Push { Tint tint; uint sequence; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = tint.value * vec4(0.5 + uv * 0.5, 1.0, 1.0) + sequence * 0.125;
}
