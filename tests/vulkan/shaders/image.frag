#version 450
// The window shows no alpha, so it is mixed into the rest.
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    vec4 texel = textureLod(image, uv, value.x);
    colour = vec4(texel.rgb * 0.75 + texel.a * 0.25, 1.0);
}
