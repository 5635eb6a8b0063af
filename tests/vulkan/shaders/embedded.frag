#version 450
layout(set = 0, binding = 0) uniform texture2D image;
layout(set = 1, binding = 0) uniform sampler filtered;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = textureLod(sampler2D(image, filtered), uv * 0.3, 0.0);
}
