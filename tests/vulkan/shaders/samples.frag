#version 450
// Each of four columns in a row shows another sample.
layout(binding = 0) uniform sampler2DMS image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    ivec2 at = ivec2(uv * 16.0);
    colour = vec4(texelFetch(image, at, at.x & 3).rgb, 1.0);
}
