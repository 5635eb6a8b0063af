#version 450
layout(binding = 0, rgba8) uniform image3D slices;

void main()
{
    ivec3 at = ivec3(gl_GlobalInvocationID);
    imageStore(slices, at, imageLoad(slices, at).gbra);
}
