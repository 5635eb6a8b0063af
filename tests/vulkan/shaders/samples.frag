#version 450
// Each of four columns in a row shows another sample. The lowest bits of a depth show as blue.
layout(binding = 0) uniform sampler2DMS image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    ivec2 at = ivec2(uv * 16.0);
    vec3 texel = texelFetch(image, at, at.x & 3).rgb;
    colour = vec4(texel.rg, fract(texel.b + texel.r * 65536.0), 1.0);
}
