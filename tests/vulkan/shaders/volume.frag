#version 450
layout(binding = 0) uniform sampler3D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(texture(image, vec3(uv, fract(uv.x * 4.0))).rgb, 1.0);
}
