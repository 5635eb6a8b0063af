#version 450
// One triangle over the whole viewport, at a depth that slopes from left to right.
layout(location = 0) out vec2 uv;

void main()
{
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.25 + uv.x * 0.25, 1.0);
}
