#version 450
layout(push_constant) uniform Push { mat4 matrix; vec4 tint; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;

void main()
{
    uv = position.xy * 0.5 + 0.5;
    gl_Position = matrix * vec4(position, 1.0);
}
