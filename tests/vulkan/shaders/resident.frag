#version 450
#extension GL_ARB_sparse_texture2 : require
// Tiles that have no memory are blue.
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    vec4 texel;
    bool is_resident = sparseTexelsResidentARB(sparseTextureLodARB(image, uv, value.x, texel));
    colour = is_resident ? vec4(texel.rgb, 1.0) : vec4(0.0, 0.0, 1.0, 1.0);
}
