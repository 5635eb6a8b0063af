#version 450
// The layers, as stripes.
layout(binding = 0) uniform sampler2DArray image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(texture(image, vec3(uv, int(uv.x * 16.0) % textureSize(image, 0).z)).rgb, 1.0);
}
