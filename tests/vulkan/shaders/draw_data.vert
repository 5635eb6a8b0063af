#version 450
// See tests/programs/draw_data.h.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 2) in ivec2 pair;
layout(location = 3) in vec2 shift;
layout(location = 0) out vec4 shade;

struct Light {
    vec3 colour;
    float power;
};
layout(set = 0, binding = 0, std140) uniform Scene {
    mat4 transform;
    layout(row_major) mat2x3 skew;
    Light lights[2];
    uint big;
    float weights[3];
} scene;

void main()
{
    shade = colour * float(pair.y);
    gl_Position = scene.transform * vec4(position + vec3(shift, 0.0), 1.0);
}
