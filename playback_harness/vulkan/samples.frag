#version 450
// Gives one sample its bytes from a buffer, as colour, as depth, or as one bit of the stencil.
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Shape { uint width, height, layers, texel_size, layer, bit; };
layout(location = 0) flat in int sample_number;
#ifdef FILL_COLOUR
layout(location = 0) out uvec4 colour;
#endif

void main()
{
    uvec2 at = uvec2(gl_FragCoord.xy);
    uint offset = (((sample_number * layers + layer) * height + at.y) * width + at.x) * texel_size;
    uvec4 texel = uvec4(words[offset / 4], 0, 0, 0);
    if (texel_size < 4)
        texel.x = bitfieldExtract(texel.x, int(offset % 4 * 8), int(texel_size * 8));
    for (uint i = 1; i < texel_size / 4; i++)
        texel[i] = words[offset / 4 + i];

    gl_SampleMask[0] = 1 << sample_number;
#if defined(FILL_COLOUR)
    colour = texel;
#elif defined(FILL_DEPTH)
    gl_FragDepth = uintBitsToFloat(texel.x);
#else
    if ((texel.x & bit) == 0)
        discard;
#endif
}
