#version 450
// Feeds back the corners of a small triangle, placed by the push constant.
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) out vec2 uv;
layout(location = 1, xfb_buffer = 0, xfb_stride = 8, xfb_offset = 0) out vec2 point;

void main()
{
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    point = value.xy + uv * 0.5;
    gl_Position = vec4(point, 0.0, 1.0);
}
