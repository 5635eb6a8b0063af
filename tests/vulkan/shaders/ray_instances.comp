#version 460
// Makes an instance of each address, in a row that moves with `shift`.
layout(local_size_x = 1) in;

struct Instance {
    vec4 rows[3];
    uint index_and_mask, offset_and_flags;
    uvec2 structure;
};

layout(push_constant) uniform Push { float shift; };
layout(binding = 1) buffer Scene {
    uvec2 addresses[2];
    Instance instances[2];
};

void main()
{
    uint i = gl_GlobalInvocationID.x;
    instances[i] = Instance(vec4[](vec4(0.5, 0, 0, float(i) - 0.5), vec4(0, 0.5, 0, shift), vec4(0, 0, 1, 0)),
                            0xff000000u | i + 1u, 0u, addresses[i]);
}
