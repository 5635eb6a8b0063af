#version 460
#extension GL_EXT_ray_tracing : require
layout(shaderRecordEXT) buffer Record { float grey; };
layout(location = 0) rayPayloadInEXT vec4 colour;

void main()
{
    colour = vec4(vec3(grey), 1.0);
}
