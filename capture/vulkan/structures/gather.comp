#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(local_size_x = 64) in;

layout(constant_id = 0) const uint PAGE_LOW = 0;
layout(constant_id = 1) const uint PAGE_HIGH = 0;

// As in gather.c and gather.h.
const uint JOB_SIZE = 64, JOBS_IN_ROW = 32768;

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Job {
    uvec2 list, elements;
    uint count, index_size, highest, stride, size;
};
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };

uvec2 advance(uvec2 address, uint count, uint size)
{
    uint high, low, carry;
    umulExtended(count, size, high, low);
    low = uaddCarry(address.x, low, carry);
    return uvec2(low, address.y + high + carry);
}

// From 1 to 4 bytes, at any alignment.
uint load(uvec2 address, uint size)
{
    uint shift = 8 * (address.x & 3);
    uvec2 aligned = uvec2(address.x & ~3u, address.y);
    uint bits = Word(aligned).value >> shift;
    if (shift + 8 * size > 32)
        bits |= Word(advance(aligned, 1, 4)).value << (32 - shift);
    return size < 4 ? bits & ((1u << 8 * size) - 1) : bits;
}

void main()
{
    uvec2 start = advance(uvec2(PAGE_LOW, PAGE_HIGH), gl_WorkGroupID.z * JOBS_IN_ROW + gl_WorkGroupID.y, JOB_SIZE);
    Job job = Job(start);
    uint size = job.size, index_size = job.index_size;
    for (uint i = gl_GlobalInvocationID.x; i < job.count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uvec2 entry = advance(job.list, i, index_size), from;
        if (index_size == 8)
            from = uvec2(load(entry, 4), load(advance(entry, 1, 4), 4));
        else
            from = advance(job.elements, min(load(entry, index_size), job.highest), job.stride);
        uvec2 to = advance(advance(start, 1, JOB_SIZE), i, (size + 3) & ~3u);
        for (uint at = 0; at < size; at += 4)
            Word(advance(to, 1, at)).value = load(advance(from, 1, at), min(size - at, 4));
    }
}
