#version 460
#extension GL_EXT_ray_tracing : require
layout(shaderRecordEXT) buffer Record { vec3 own; };
layout(location = 0) rayPayloadInEXT vec4 colour;

void main()
{
    colour = vec4(own, 1.0);
}
