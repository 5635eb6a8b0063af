#version 450
// One triangle over the whole target, for each sample.
layout(location = 0) flat out int sample_number;

void main()
{
    sample_number = gl_InstanceIndex;
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
