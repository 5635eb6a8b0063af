#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(local_size_x = 64) in;

layout(constant_id = 0) const uint POINTERS_LOW = 0;
layout(constant_id = 1) const uint POINTERS_HIGH = 0;
layout(constant_id = 2) const uint TARGET_LOW = 0;
layout(constant_id = 3) const uint TARGET_HIGH = 0;
layout(constant_id = 4) const uint COUNT = 0;

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Pointers { uvec2 at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Rows { uvec4 at[]; };

void main()
{
    uvec2 from = uvec2(POINTERS_LOW, POINTERS_HIGH), to = uvec2(TARGET_LOW, TARGET_HIGH);
    for (uint i = gl_GlobalInvocationID.x; i < COUNT; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        Rows instance = Rows(Pointers(from).at[i]);
        for (uint row = 0; row < 4; row++)
            Rows(to).at[4 * i + row] = instance.at[row];
    }
}
