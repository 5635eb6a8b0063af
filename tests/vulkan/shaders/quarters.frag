#version 450
// Two elements of an array, and the two of the next binding.
layout(binding = 0) uniform sampler2D upper[2];
layout(binding = 1) uniform sampler2D lower[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    if (uv.y < 0.5)
        colour = uv.x < 0.5 ? texture(upper[0], uv) : texture(upper[1], uv);
    else
        colour = uv.x < 0.5 ? texture(lower[0], uv) : texture(lower[1], uv);
}
