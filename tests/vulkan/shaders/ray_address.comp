#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing : require
// Traces against structures that it has by address, and stores how far each ray goes.
layout(local_size_x = 16) in;
layout(push_constant) uniform Push { uvec2 pushed; };
layout(binding = 1) buffer Rays {
    uvec2 stored;
    float distances[2][16];
};

void main()
{
    uint i = gl_GlobalInvocationID.x, which = gl_GlobalInvocationID.y;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(which == 0 ? pushed : stored), 0, 0xff,
                          vec3(vec2(i % 4, i / 4) * 0.45 - 0.7, -1.0), 0.0, vec3(0.0, 0.0, 1.0), 4.0);
    while (rayQueryProceedEXT(query))
        rayQueryGenerateIntersectionEXT(query, 1.75);
    bool missed = rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT;
    distances[which][i] = missed ? -1.0 : rayQueryGetIntersectionTEXT(query, true);
}
