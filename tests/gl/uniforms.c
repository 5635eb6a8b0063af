/* Numbers that a link chooses, come by in every way but asking for the name. */
// variants: glx+core egl+es
// expect: glGetUniformLocation\(.*"steps\[2\]"\)
// expect: glGetUniformBlockIndex\(.*"Second"\)
// reject: glUniform[1-4][a-z]*\([0-9]
// reject: glUniformBlockBinding\([^,]*, [0-9]
#include "tests/kit/gl_tiles.h"

#include <string.h>

static GLuint arrays, types, blocks, subroutines, pipeline, stages[2];
static GLint steps;

static void setup_types(void)
{
    types = kit_painter("struct Light { vec2 reach; bvec2 on; int steps[2]; };\n"
                        "uniform Light lights[2];\n"
                        "uniform mat2x3 skew[2];\n"
                        "uniform uvec2 grid[2][2];\n"
                        "uniform sampler2D layers[2];\n"
                        "layout(location = 40) uniform float placed;",
                        "(skew[1] * uv) * placed + texture(layers[1], uv).rgb * lights[1].reach.y, "
                        "(lights[1].on.y ? 0.1 : 0.0) * float(lights[1].steps[1]) + float(grid[1][1].y) / 64.0");
    glProgramUniformMatrix2x3fv(types, glGetUniformLocation(types, "skew[1]"), 1, GL_TRUE,
                                (GLfloat[]){0.1F, 0.9F, 0.5F, 0.2F, 0.7F, 0.3F});
    glProgramUniform2f(types, glGetUniformLocation(types, "lights[1].reach"), 0, 0.4F);
    glProgramUniform2i(types, glGetUniformLocation(types, "lights[1].on"), 0, 7);
    glProgramUniform1i(types, glGetUniformLocation(types, "lights[1].steps[1]"), 3);
    glProgramUniform2ui(types, glGetUniformLocation(types, "grid[1][1]"), 0, 20);
    glProgramUniform1iv(types, glGetUniformLocation(types, "layers"), 2, (GLint[]){0, 5});
    glProgramUniform1f(types, 40, 0.6F);
    glActiveTexture(GL_TEXTURE5);
    kit_texture(4, 4, 1);
    glActiveTexture(GL_TEXTURE0);
}

static void bind_blocks(GLuint first_binding, GLuint second_binding)
{
    GLint count;
    glGetProgramiv(blocks, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[32];
        glGetActiveUniformBlockName(blocks, i, sizeof name, NULL, name);
        glUniformBlockBinding(blocks, i, strcmp(name, "Second") == 0 ? second_binding : first_binding);
    }
}

static void setup_blocks(void)
{
    blocks = kit_painter("layout(std140) uniform First { uint first; };\n"
                         "layout(std140) uniform Second { uint second; };\n"
                         "layout(std430, binding = 1) readonly buffer Third { uint third; };",
                         "unpackUnorm4x8(uv.x < 0.3 ? first : uv.x < 0.6 ? second : third)");
    for (GLuint binding = 1; binding < 8; binding++) {
        GLuint buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, 16, binding);
        glBindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    }
    bind_blocks(6, 7);
    if (!kit_is_es())
        glShaderStorageBlockBinding(blocks, 0, 5);
}

static GLuint separable(GLenum stage, const char *body)
{
    const char *parts[] = {kit_is_es() ? "#version 320 es\nprecision highp float;\n" : "#version 430\n",
                           !kit_is_es() && stage == GL_VERTEX_SHADER ? "out gl_PerVertex { vec4 gl_Position; };\n" : "",
                           body};
    return glCreateShaderProgramv(stage, 3, parts);
}

static void setup_pipeline(void)
{
    GLuint vertex = separable(GL_VERTEX_SHADER, "uniform float zoom;\n"
                                                "layout(location = 2) out vec2 uv;\n"
                                                "void main() {\n"
                                                "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                                "    gl_Position = vec4(uv * zoom - 1.0, 0.0, 1.0);\n"
                                                "}\n");
    glProgramUniform1f(vertex, glGetUniformLocation(vertex, "zoom"), 1.5F);
    stages[0] =
        separable(GL_FRAGMENT_SHADER, "uniform float blue;\nlayout(location = 2) in vec2 uv;\nout vec4 colour;\n"
                                      "void main() { colour = vec4(uv, blue, 1.0); }\n");
    stages[1] = separable(GL_FRAGMENT_SHADER, "uniform float red;\nlayout(location = 2) in vec2 uv;\nout vec4 colour;\n"
                                              "void main() { colour = vec4(red, uv, 1.0); }\n");
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, stages[0]);
    glActiveShaderProgram(pipeline, stages[0]);
    glBindProgramPipeline(pipeline);
}

static void choose_subroutines(const char *for_shape, const char *for_tint)
{
    GLuint chosen[2];
    chosen[glGetSubroutineUniformLocation(subroutines, GL_FRAGMENT_SHADER, "shape")] =
        glGetSubroutineIndex(subroutines, GL_FRAGMENT_SHADER, for_shape);
    chosen[glGetSubroutineUniformLocation(subroutines, GL_FRAGMENT_SHADER, "tint")] =
        glGetSubroutineIndex(subroutines, GL_FRAGMENT_SHADER, for_tint);
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, chosen);
}

/* The choice is context state, which glUseProgram forgets. */
static void leave_subroutines_chosen(int frame)
{
    glUseProgram(subroutines);
    choose_subroutines(frame % 2 ? "squared" : "mirrored", frame % 2 ? "mirrored" : "squared");
}

static void setup(void)
{
    arrays = kit_painter("uniform float bias;\nuniform vec3 steps[4];", "steps[int(uv.x * 4.0)] + bias, 1.0");
    steps = glGetUniformLocation(arrays, "steps");
    setup_types();
    setup_blocks();
    setup_pipeline();
    if (kit_is_es())
        return;
    subroutines = kit_painter("subroutine vec2 Step(vec2 at);\n"
                              "subroutine(Step) vec2 same(vec2 at) { return at; }\n"
                              "subroutine(Step) vec2 squared(vec2 at) { return at * at; }\n"
                              "subroutine(Step) vec2 mirrored(vec2 at) { return 1.0 - at; }\n"
                              "subroutine uniform Step shape;\n"
                              "subroutine uniform Step tint;\n"
                              "uniform dvec2 exact = dvec2(0.5);",
                              "tint(shape(uv)), exact.y, 1.0");
    glProgramUniform2d(subroutines, glGetUniformLocation(subroutines, "exact"), 0, 0);
    leave_subroutines_chosen(0);
}

static void draw_pipeline(int frame)
{
    kit_paint(0);
    glUniform1f(glGetUniformLocation(stages[(frame + 1) % 2], frame % 2 ? "blue" : "red"), 0.2F * (float)frame);
    kit_paint(0);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, stages[frame % 2]);
    glActiveShaderProgram(pipeline, stages[frame % 2]);
    kit_paint(0);
}

static void draw(int frame)
{
    float level = 0.2F * (float)frame;
    kit_tiles_begin();
    if (subroutines) {
        kit_tile();
        kit_draw_cover();
        choose_subroutines("same", "squared");
        kit_tile();
        kit_draw_cover();
    }

    glProgramUniform1f(arrays, glGetUniformLocation(arrays, "bias"), 0.1F);
    kit_paint(arrays);
    glUniform3f(steps + 2, level, 0.5F, 0);
    glUniform3fv(steps + 1, 1, (GLfloat[]){0, level, 0.5F});
    glUniform3fv(steps + 3, 2, (GLfloat[]){0.3F, 0.3F, level, 9, 9, 9});
    glUniform3f(glGetUniformLocation(arrays, "absent"), 1, 1, 1);
    kit_paint(arrays);

    kit_paint(types);
    glUniform1f(40, level);
    kit_paint(blocks);
    bind_blocks(frame % 4 + 1, frame % 4 + 2);
    if (!kit_is_es())
        glShaderStorageBlockBinding(blocks, 0, frame % 4 + 3);
    kit_paint(blocks);

    draw_pipeline(frame);
    if (subroutines)
        leave_subroutines_chosen(frame);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
