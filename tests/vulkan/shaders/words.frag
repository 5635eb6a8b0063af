#version 450
// A word to a pixel, with its top byte mixed into the rest.
layout(binding = 1) readonly buffer Words { uint words[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    uint word = words[(int(uv.y * 16.0) * 16 + int(uv.x * 16.0)) % words.length()];
    colour = vec4(unpackUnorm4x8(word ^ (word >> 24)).rgb, 1.0);
}
