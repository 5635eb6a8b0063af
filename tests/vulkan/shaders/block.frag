#version 450
struct Corner { vec2 at; float weight; };
layout(binding = 2) uniform Tile { vec4 tint; Corner corners[2]; float glow; };
layout(push_constant) uniform Push { vec2 scale, shift; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(uv * scale + shift, 0.5, 1.0) * tint * corners[1].weight + glow;
}
