#version 460
#extension GL_EXT_ray_query : require
// Shows how far a ray goes, and which instance, geometry and primitive it meets.
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0x0f, vec3(uv * 2.0 - 0.99, -1.0), 0.0, vec3(0.0, 0.0, 1.0), 4.0);
    while (rayQueryProceedEXT(query))
        rayQueryGenerateIntersectionEXT(query, 1.75);
    colour = vec4(0.1, 0.1, 0.1, 1.0);
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT)
        return;
    int instance = rayQueryGetIntersectionInstanceCustomIndexEXT(query, true) * 37 +
                   int(rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true)) * 11;
    int part = rayQueryGetIntersectionGeometryIndexEXT(query, true) * 60 +
               rayQueryGetIntersectionPrimitiveIndexEXT(query, true) * 23;
    colour.rgb = vec3(rayQueryGetIntersectionTEXT(query, true) / 2.0, ((instance + 60) & 255) / 255.0, (part & 255) / 255.0);
}
