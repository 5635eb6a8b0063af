#version 450
// A stripe for each kind of descriptor.
layout(binding = 0) uniform sampler filtered;
layout(binding = 1) uniform texture2D sampled;
layout(binding = 2, rgba8) readonly uniform image2D stored;
layout(binding = 3) uniform samplerBuffer texels;
layout(binding = 4) uniform Moving { uint moving; };
layout(binding = 5) uniform Inline { uvec4 held; };
layout(constant_id = 7) const uint SPECIALIZED = 0;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    int x = int(uv.x * 16.0), stripe = int(uv.y * 6.0);
    if (stripe == 0)
        colour = textureLod(sampler2D(sampled, filtered), uv * 0.3, 0.0);
    else if (stripe == 1)
        colour = imageLoad(stored, ivec2(uv * 16.0));
    else if (stripe == 2)
        colour = texelFetch(texels, x);
    else
        colour = unpackUnorm4x8(stripe == 3 ? moving : stripe == 4 ? held[x & 3] : SPECIALIZED);
}
