#version 450
/* Converts depths of 16, 24 or 32 bits, two at a time, from one part of a buffer to another. */
layout(local_size_x = 64) in;
layout(binding = 0) buffer Scratch {
    uint pairs, from_bits, to_bits, to_start;
    uint words[];
};

/* A division on a GPU is not exact enough for 24 bits. The nearest float to n / (2^24 - 1) is the next after n / 2^24. */
float decode(uint word)
{
    uint n = word & 0xffffffu;
    if (from_bits == 24u)
        return n == 0u ? 0.0 : uintBitsToFloat(floatBitsToUint(ldexp(float(n), -24)) + 1u);
    return from_bits == 16u ? float(word & 0xffffu) / 65535.0 : uintBitsToFloat(word);
}

uint encode(float depth)
{
    if (to_bits == 32u)
        return floatBitsToUint(depth);
    float within = clamp(depth, 0.0, 1.0), scaled = ldexp(within, int(to_bits));
    return uint(int(scaled) + int(floor(fract(scaled) - within + 0.5)));
}

void main()
{
    for (uint i = gl_GlobalInvocationID.x; i < pairs; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uvec2 pair = from_bits == 16u ? uvec2(words[i], words[i] >> 16) : uvec2(words[2u * i], words[2u * i + 1u]);
        pair = uvec2(encode(decode(pair.x)), encode(decode(pair.y)));
        if (to_bits == 16u) {
            words[to_start + i] = pair.x | pair.y << 16;
        } else {
            words[to_start + 2u * i] = pair.x;
            words[to_start + 2u * i + 1u] = pair.y;
        }
    }
}
