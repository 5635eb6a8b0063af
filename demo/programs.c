#include "demo/programs.h"

#include "demo/demo.h"

#include <stddef.h>

static const char view_block[] = "#version 330 core\n"
                                 "\n"
                                 "layout(std140) uniform View {\n"
                                 "    mat4 camera;\n"
                                 "    mat4 light;\n"
                                 "    vec3 eye;\n"
                                 "    vec3 sun;\n"
                                 "};\n"
                                 "\n";

static const char mesh_vertex[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec4 place;\n"
    "uniform bool from_light;\n"
    "uniform float lift, tilt, spin;\n"
    "uniform float swell, phase;\n"
    "out vec3 world, facing;\n"
    "out float depth_in_field;\n"
    "flat out float crest;\n"
    "\n"
    "mat2 rotation(float degrees)\n"
    "{\n"
    "    float c = cos(radians(degrees)), s = sin(radians(degrees));\n"
    "    return mat2(c, s, -s, c);\n"
    "}\n"
    "\n"
    "vec3 turn(vec3 v)\n"
    "{\n"
    "    v.xz = rotation(spin) * v.xz;\n"
    "    v.xy = rotation(tilt) * v.xy;\n"
    "    v.yz = rotation(abs(tilt) * 0.6) * v.yz;\n"
    "    return v;\n"
    "}\n"
    "\n"
    "void main()\n"
    "{\n"
    "    float reach = length(place.xz);\n"
    "    crest = sin(reach * 0.85 - phase) * 0.8 + sin(place.x * 0.7 + place.z * 0.4) * 0.2;\n"
    "    world = turn(position * place.w + place.xyz);\n"
    "    world.y += lift + swell * (crest - reach * reach * 0.012);\n"
    "    facing = turn(normal);\n"
    "    depth_in_field = -position.y * swell;\n"
    "    gl_Position = (from_light ? light : camera) * vec4(world, 1.0);\n"
    "}\n";

static const char cover_vertex[] = "out vec2 uv;\n"
                                   "\n"
                                   "void main()\n"
                                   "{\n"
                                   "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                   "    gl_Position = vec4(uv * 2.0 - 1.0, 1.0, 1.0);\n"
                                   "}\n";

static const char shadow_fragment[] = "void main()\n"
                                      "{\n"
                                      "}\n";

static const char sky_fragment[] =
    "in vec2 uv;\n"
    "out vec4 colour;\n"
    "\n"
    "void main()\n"
    "{\n"
    "    vec3 dusk = mix(vec3(0.16, 0.09, 0.17), vec3(0.012, 0.022, 0.07), smoothstep(0.45, 1.05, uv.y));\n"
    "    vec2 from_glow = (uv - vec2(0.14, 0.62)) * vec2(1.5, 2.6);\n"
    "    colour = vec4(dusk + vec3(0.85, 0.3, 0.1) * exp(-3.0 * length(from_glow)), 1.0);\n"
    "}\n";

static const char lit_fragment[] =
    "uniform sampler2DShadow shadow_map;\n"
    "uniform vec3 trough_colour, crest_colour;\n"
    "uniform float metal;\n"
    "in vec3 world, facing;\n"
    "in float depth_in_field;\n"
    "flat in float crest;\n"
    "out vec4 colour;\n"
    "\n"
    "const vec3 sunlight = vec3(3.0, 2.1, 1.35);\n"
    "\n"
    "float sunshine(vec3 n)\n"
    "{\n"
    "    vec3 at = (light * vec4(world + n * 0.06, 1.0)).xyz * 0.5 + 0.5;\n"
    "    float sum = 0.0;\n"
    "    for (int i = 0; i < 6; i++)\n"
    "        sum += texture(shadow_map, at + vec3(cos(i * 2.4), sin(i * 2.4), -0.3) * sqrt(i + 0.5) * 0.0008);\n"
    "    return sum / 6.0;\n"
    "}\n"
    "\n"
    "vec3 surroundings(vec3 ray)\n"
    "{\n"
    "    vec3 sky = mix(vec3(1.0, 0.6, 0.5), vec3(0.14, 0.24, 0.55), sqrt(max(ray.y, 0.0)));\n"
    "    vec3 ground = mix(vec3(0.3, 0.16, 0.13), vec3(0.02, 0.11, 0.15), sqrt(max(-ray.y, 0.0)));\n"
    "    return mix(ground, sky, smoothstep(-0.12, 0.04, ray.y)) + sunlight * 0.4 * pow(max(dot(ray, sun), 0.0), "
    "8.0);\n"
    "}\n"
    "\n"
    "void main()\n"
    "{\n"
    "    vec3 n = normalize(facing), to_eye = normalize(eye - world);\n"
    "    vec3 base = mix(trough_colour, crest_colour, smoothstep(-0.3, 1.0, crest));\n"
    "    vec3 direct = sunlight * sunshine(n) * max(dot(n, sun), 0.0);\n"
    "    float open = exp(-1.6 * max(depth_in_field, 0.0));\n"
    "\n"
    "    vec3 diffuse = base * (direct + vec3(0.2, 0.28, 0.5) * (0.65 + 0.35 * n.y) * open);\n"
    "    vec3 fresnel = mix(mix(vec3(0.04), base, metal), vec3(1.0), pow(1.0 - abs(dot(n, to_eye)), 5.0));\n"
    "    float glint = pow(max(dot(n, normalize(sun + to_eye)), 0.0), 120.0) * 9.0;\n"
    "    vec3 lit = diffuse * (1.0 - metal) + fresnel * (surroundings(reflect(-to_eye, n)) * open + direct * glint);\n"
    "\n"
    "    float haze = smoothstep(12.0, 30.0, distance(eye, world));\n"
    "    colour = vec4(mix(lit, vec3(0.2, 0.11, 0.17), haze), 1.0);\n"
    "}\n";

static const char tone_map_fragment[] =
    "uniform sampler2D scene;\n"
    "uniform float exposure;\n"
    "in vec2 uv;\n"
    "out vec4 colour;\n"
    "\n"
    "void main()\n"
    "{\n"
    "    vec3 glow = textureLod(scene, uv, 3.0).rgb + textureLod(scene, uv, 4.5).rgb;\n"
    "    vec3 c = (textureLod(scene, uv, 0.0).rgb + glow * 0.04) * exposure;\n"
    "    c *= 1.0 - 1.1 * dot(uv - 0.5, uv - 0.5);\n"
    "    c = c * (2.5 * c + 0.03) / (c * (2.4 * c + 0.6) + 0.14);\n"
    "    colour = vec4(pow(c, vec3(1.0 / 2.2)), 1.0);\n"
    "}\n";

static void attach(GLuint program, GLenum stage, const char *source)
{
    bool sees_view = source == mesh_vertex || source == lit_fragment;
    const char *parts[] = {sees_view ? view_block : "#version 330 core\n\n", source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint create(const char *name, const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    demo_label(GL_PROGRAM, program, name, "");
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        demo_fail("the driver refuses the %s shaders: %s", name, log);
    }
    return program;
}

Programs programs_create(void)
{
    Programs programs = {
        .shadow = create("shadow", mesh_vertex, shadow_fragment),
        .sky = create("sky", cover_vertex, sky_fragment),
        .lit = create("lit", mesh_vertex, lit_fragment),
        .tone_map = create("tone map", cover_vertex, tone_map_fragment),
    };
    glUseProgram(programs.shadow);
    glUniform1i(glGetUniformLocation(programs.shadow, "from_light"), GL_TRUE);
    return programs;
}
