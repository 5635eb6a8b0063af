#version 450
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Push { mat4 matrix; vec4 tint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 glow;

void main()
{
    albedo = textureLod(image, uv, 0.0);
    glow = vec4(tint.rgb, uv.x);
}
