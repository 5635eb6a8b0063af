#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies every sample of an image to a buffer, as whole words, for the layer and the harness alike.
// READ_DEPTH makes the form for floats.
layout(local_size_x = 8, local_size_y = 8) in;
#ifdef READ_DEPTH
layout(binding = 0) uniform texture2DMSArray image;
#define BITS floatBitsToUint
#else
layout(binding = 0) uniform utexture2DMSArray image;
#define BITS
#endif
layout(binding = 1) writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Grid { uint width, height, layers, words_each; };

void main()
{
    uvec3 at = gl_GlobalInvocationID;
    if (at.x >= width || at.y >= height)
        return;
    uvec4 texel = BITS(texelFetch(image, ivec3(at.xy, at.z % layers), int(at.z / layers)));
    for (uint i = 0; i < words_each; i++)
        words[((at.z * height + at.y) * width + at.x) * words_each + i] = texel[i];
}
