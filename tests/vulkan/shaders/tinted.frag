#version 450
layout(constant_id = 0) const float GLOW = 0.0;
layout(binding = 1) readonly buffer Tint { vec4 tint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = tint * vec4(0.5 + uv * 0.5, 1.0, 1.0) + GLOW;
}
