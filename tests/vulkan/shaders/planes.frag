#version 450
// Through a sampler that converts an image of several planes.
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(textureLod(image, uv, 0.0).rgb, 1.0);
}
