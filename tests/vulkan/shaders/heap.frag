#version 450
layout(binding = 0) uniform sampler2D images[16];
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texture(images[int(value.x)], uv);
}
