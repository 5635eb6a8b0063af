#version 450
// Colour and depth differ for each sample.
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = fract(value + vec4(uv, 0.0, 0.0) + gl_SampleID * vec4(0.3, 0.2, 0.1, 0.0));
    gl_FragDepth = fract(uv.y + gl_SampleID * 0.23);
}
