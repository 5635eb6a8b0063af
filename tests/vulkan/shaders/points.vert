#version 450
// Each instance lies a little to the right of the one before.
layout(location = 0) in vec2 point;
layout(location = 0) out vec2 uv;

void main()
{
    uv = point * 0.5 + 0.5;
    gl_Position = vec4(point.x + gl_InstanceIndex * 0.25, point.y, 0.375, 1.0);
}
