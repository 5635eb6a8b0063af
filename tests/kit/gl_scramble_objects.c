/* Bindings, and the state of the objects that are bound. There are a few of each class, and the first is none. */
#include "tests/kit/gl_scramble.h"
#include "tests/kit/gl_tiles.h"

#include <stdio.h>
#include <string.h>

#define MAYBE SCRAMBLE_MAYBE
#define ANY SCRAMBLE_ANY
#define BELOW scramble_below
#define ONE_OF(objects) ((objects)[BELOW(KIT_COUNT(objects))])
#define REAL_ONE_OF(objects) ((objects)[1 + BELOW(KIT_COUNT(objects) - 1)])

enum { FEW = 3, BUFFER_SIZE = 512 };

static struct Textures {
    GLenum target, binding;
    KitProfile newest; /* the last profile that has it */
    GLuint names[FEW];
} textures[] = {
    {.target = GL_TEXTURE_2D, .binding = GL_TEXTURE_BINDING_2D, .newest = KIT_ES1},
    {.target = GL_TEXTURE_CUBE_MAP, .binding = GL_TEXTURE_BINDING_CUBE_MAP, .newest = KIT_ES1},
    {.target = GL_TEXTURE_2D_ARRAY, .binding = GL_TEXTURE_BINDING_2D_ARRAY, .newest = KIT_ES},
    {.target = GL_TEXTURE_3D, .binding = GL_TEXTURE_BINDING_3D, .newest = KIT_ES},
    {.target = GL_TEXTURE_BUFFER, .binding = GL_TEXTURE_BINDING_BUFFER, .newest = KIT_ES},
    {.target = GL_TEXTURE_2D_MULTISAMPLE, .binding = GL_TEXTURE_BINDING_2D_MULTISAMPLE, .newest = KIT_ES},
    {.target = GL_TEXTURE_1D, .binding = GL_TEXTURE_BINDING_1D, .newest = KIT_CORE},
    {.target = GL_TEXTURE_RECTANGLE, .binding = GL_TEXTURE_BINDING_RECTANGLE, .newest = KIT_CORE},
};
static GLuint buffers[2 * FEW], samplers[FEW], renderbuffers[FEW], framebuffers[FEW], arrays[FEW], feedbacks[FEW];
static GLuint programs[FEW], pipelines[FEW], assembly[2][FEW], layers;

static void give_image(GLenum target)
{
    const void *texels = kit_bytes(256, BELOW(999));
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE)
        glTexImage2D(target, 0, GL_RGBA, 2 << BELOW(2), 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    else if (target == GL_TEXTURE_CUBE_MAP)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 1, GL_RGB, 2, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    else if (target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D)
        glTexStorage3D(target, 2, ANY(GL_RGBA8, GL_R32F, GL_RGBA16F), 4, 2, 3);
    else if (target == GL_TEXTURE_BUFFER)
        glTexBufferRange(target, GL_RG16F, REAL_ONE_OF(buffers), 256, 64);
    else if (target == GL_TEXTURE_2D_MULTISAMPLE)
        glTexStorage2DMultisample(target, 4, GL_RGBA8, 3, 2, BELOW(2));
    else
        glTexImage1D(target, 0, GL_RG16, 5, 0, GL_RG, GL_UNSIGNED_BYTE, texels);
}

static void label(GLenum kind, GLuint name, int number)
{
    char text[16];
    snprintf(text, sizeof text, "number %d", number);
    glObjectLabel(kind, name, -1, text);
}

static void make_program(int i)
{
    programs[i] = kit_painter(kit_is_es() ? "uniform vec4 tints[3];\nuniform mat3x2 skew;\nuniform ivec2 steps;\n"
                                            "uniform sampler2D image;\nuniform Block { vec4 more; };\n"
                                            "float shape() { return 1.0; }"
                                          : "uniform vec4 tints[3];\nuniform mat3x2 skew;\nuniform ivec2 steps;\n"
                                            "uniform sampler2D image;\nuniform Block { vec4 more; };\n"
                                            "subroutine float Shape();\nsubroutine uniform Shape shape;\n"
                                            "subroutine(Shape) float one() { return 1.0; }\n"
                                            "subroutine(Shape) float two() { return 2.0; }",
                              "tints[steps.y] + more + texture(image, skew * vec3(uv, shape()))");
    /* On the desktop, the kit's vertex shader is not fit to be separable. */
    GLuint shaders[2];
    glGetAttachedShaders(programs[i], 2, NULL, shaders);
    if (!kit_is_es())
        glDetachShader(programs[i], shaders[0]);
    glProgramParameteri(programs[i], GL_PROGRAM_SEPARABLE, GL_TRUE);
    kit_link(programs[i]);
}

static void make_containers(int i)
{
    glGenSamplers(1, &samplers[i]);
    glGenRenderbuffers(1, &renderbuffers[i]);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[i]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, i == 1 ? 0 : 4, GL_DEPTH24_STENCIL8, 3 + i, 4);
    label(GL_RENDERBUFFER, renderbuffers[i], i);
    framebuffers[i] = kit_framebuffer(0);
    label(GL_FRAMEBUFFER, framebuffers[i], i);
    glGenVertexArrays(1, &arrays[i]);
    glBindVertexArray(arrays[i]);
    label(GL_VERTEX_ARRAY, arrays[i], i);
    glGenTransformFeedbacks(1, &feedbacks[i]);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[i]);
    label(GL_TRANSFORM_FEEDBACK, feedbacks[i], i);
    glGenProgramPipelines(1, &pipelines[i]);
    make_program(i);
}

static void make_assembly(int i)
{
    static const char *const TEXTS[] = {"!!ARBvp1.0\nADD result.position, program.local[2], program.env[1];\nEND\n",
                                        "!!ARBfp1.0\nMOV result.color, program.local[9];\nEND\n"};
    for (int stage = 0; stage < 2; stage++) {
        GLenum target = stage ? GL_FRAGMENT_PROGRAM_ARB : GL_VERTEX_PROGRAM_ARB;
        glGenProgramsARB(1, &assembly[stage][i]);
        glBindProgramARB(target, assembly[stage][i]);
        glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(TEXTS[stage]), TEXTS[stage]);
        glBindProgramARB(target, 0);
    }
}

void scramble_make_objects(void)
{
    KitProfile profile = kit.options.profile;
    for (size_t i = 1; i < KIT_COUNT(buffers); i++)
        buffers[i] = kit_pattern_buffer(GL_ARRAY_BUFFER, BUFFER_SIZE, i);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    for (struct Textures *t = textures; t < textures + KIT_COUNT(textures); t++)
        for (int i = 1; i < FEW && profile <= t->newest; i++) {
            glGenTextures(1, &t->names[i]);
            glBindTexture(t->target, t->names[i]);
            give_image(t->target);
            glBindTexture(t->target, 0);
        }
    if (profile == KIT_ES1)
        return;
    layers = textures[2].names[1];
    for (int i = 1; i < FEW; i++) {
        make_containers(i);
        if (profile == KIT_COMPAT)
            make_assembly(i);
    }
    /* A core context has no vertex array 0. */
    arrays[0] = profile == KIT_CORE ? arrays[1] : 0;
    glBindVertexArray(arrays[0]);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
}

static GLuint bound_at(GLenum binding)
{
    GLint name = 0;
    glGetIntegerv(binding, &name);
    return (GLuint)name;
}

static void use_assembly(GLenum target, GLuint program)
{
    GLint bound = 0;
    glGetProgramivARB(target, GL_PROGRAM_BINDING_ARB, &bound);
    glBindProgramARB(target, program);
    glBindProgramARB(target, (GLuint)bound);
}

void kit_scramble_use_objects(void)
{
    KitProfile profile = kit.options.profile;
    GLuint bound = bound_at(GL_ARRAY_BUFFER_BINDING);
    for (size_t i = 1; i < KIT_COUNT(buffers); i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glBufferSubData(GL_ARRAY_BUFFER, 0, 0, NULL);
    }
    glBindBuffer(GL_ARRAY_BUFFER, bound);
    for (int i = 1; i < FEW; i++) {
        for (const struct Textures *t = textures; t < textures + KIT_COUNT(textures); t++) {
            if (profile > t->newest)
                continue;
            bound = bound_at(t->binding);
            glBindTexture(t->target, t->names[i]);
            glBindTexture(t->target, bound);
        }
        if (profile == KIT_ES1)
            continue;
        label(GL_SAMPLER, samplers[i], i);
        label(GL_RENDERBUFFER, renderbuffers[i], i);
        label(GL_FRAMEBUFFER, framebuffers[i], i);
        label(GL_VERTEX_ARRAY, arrays[i], i);
        label(GL_PROGRAM, programs[i], i);
        if (glIsProgramPipeline(pipelines[i]))
            label(GL_PROGRAM_PIPELINE, pipelines[i], i);
        for (int stage = 0; profile == KIT_COMPAT && stage < 2; stage++)
            use_assembly(stage ? GL_FRAGMENT_PROGRAM_ARB : GL_VERTEX_PROGRAM_ARB, assembly[stage][i]);
    }
}

void scramble_textures(void)
{
    for (const struct Textures *t = textures; t < textures + KIT_COUNT(textures); t++)
        if (kit.options.profile <= t->newest) {
            MAYBE(glBindTexture(t->target, ONE_OF(t->names)));
            MAYBE(scramble_parameters(SCRAMBLE_TEXTURE, t->target));
        }
}

static const void *bind_vertices(void)
{
    glBindBuffer(GL_ARRAY_BUFFER, REAL_ONE_OF(buffers));
    return kit_offset(4 * BELOW(16));
}

static void scramble_fixed_arrays(void)
{
    MAYBE(glVertexPointer(2 + BELOW(3), ANY(GL_SHORT, GL_FLOAT), 4 * BELOW(8), bind_vertices()));
    MAYBE(glNormalPointer(ANY(GL_BYTE, GL_FLOAT), 4 * BELOW(8), bind_vertices()));
    MAYBE(glColorPointer(4, ANY(GL_UNSIGNED_BYTE, GL_FLOAT), 4 * BELOW(8), bind_vertices()));
    MAYBE(glTexCoordPointer(2 + BELOW(3), ANY(GL_SHORT, GL_FLOAT), 4 * BELOW(8), bind_vertices()));
    MAYBE((BELOW(2) ? glEnableClientState : glDisableClientState)(ANY(GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY)));
    if (kit.options.profile == KIT_ES1) {
        MAYBE(glPointSizePointerOES(ANY(GL_FIXED, GL_FLOAT), 4 * BELOW(8), bind_vertices()));
        return;
    }
    MAYBE(glSecondaryColorPointer(ANY(3, GL_BGRA), GL_UNSIGNED_BYTE, 4 * BELOW(8), bind_vertices()));
    MAYBE(glFogCoordPointer(ANY(GL_DOUBLE, GL_FLOAT), 8 * BELOW(4), bind_vertices()));
    MAYBE(glIndexPointer(ANY(GL_SHORT, GL_FLOAT), 4 * BELOW(8), bind_vertices()));
    MAYBE(glEdgeFlagPointer(BELOW(8), bind_vertices()));
}

static void scramble_attributes(void)
{
    for (GLuint i = 0; i < 16; i += 1 + BELOW(4)) {
        MAYBE(glVertexAttribPointer(i, 1 + BELOW(4), ANY(GL_BYTE, GL_HALF_FLOAT), BELOW(2), 4 * BELOW(8),
                                    bind_vertices()));
        MAYBE(glVertexAttribDivisor(i, BELOW(3)));
        MAYBE((BELOW(2) ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i));
    }
    MAYBE(glVertexAttribIPointer(BELOW(16), 1 + BELOW(4), GL_SHORT, 4 * BELOW(8), bind_vertices()));
    if (!kit_is_es())
        MAYBE(glVertexAttribLPointer(BELOW(16), 1 + BELOW(2), GL_DOUBLE, 8 * BELOW(4), bind_vertices()));
    GLint array;
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &array);
    if (!array && kit_is_es())
        return;
    MAYBE(glVertexAttribFormat(BELOW(16), 4, GL_INT_2_10_10_10_REV, BELOW(2), 4 * BELOW(8)));
    MAYBE(glVertexAttribBinding(BELOW(16), BELOW(16)));
    MAYBE(glBindVertexBuffer(BELOW(16), REAL_ONE_OF(buffers), 4 * BELOW(8), 4 * BELOW(8)));
    MAYBE(glVertexBindingDivisor(BELOW(16), BELOW(4)));
}

static void scramble_buffer_bindings(void)
{
    static const GLenum INDEXED[] = {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER,
                                     GL_TRANSFORM_FEEDBACK_BUFFER};
    static const GLenum PLAIN[] = {GL_COPY_READ_BUFFER,    GL_COPY_WRITE_BUFFER,    GL_PIXEL_PACK_BUFFER,
                                   GL_PIXEL_UNPACK_BUFFER, GL_DRAW_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER,
                                   GL_TEXTURE_BUFFER,      GL_QUERY_BUFFER,         GL_PARAMETER_BUFFER};
    MAYBE(glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, ONE_OF(feedbacks)));
    for (size_t i = 0; i < KIT_COUNT(INDEXED); i++) {
        MAYBE(glBindBufferBase(INDEXED[i], BELOW(4), ONE_OF(buffers)));
        MAYBE(glBindBufferRange(INDEXED[i], BELOW(4), REAL_ONE_OF(buffers), 256, 16 + 16 * BELOW(8)));
        MAYBE(glBindBuffer(INDEXED[i], ONE_OF(buffers)));
    }
    for (size_t i = 0; i < KIT_COUNT(PLAIN) - (kit_is_es() ? 2 : 0); i++)
        MAYBE(glBindBuffer(PLAIN[i], ONE_OF(buffers)));
    MAYBE(glBindImageTexture(BELOW(8), layers, BELOW(2), BELOW(2), BELOW(3), GL_READ_ONLY + BELOW(3), GL_R32UI));
}

static void scramble_framebuffer(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, REAL_ONE_OF(framebuffers));
    MAYBE(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, ONE_OF(textures[0].names), 0));
    MAYBE(glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, layers, BELOW(2), BELOW(3)));
    MAYBE(glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT7, BELOW(2) ? layers : 0, 1));
    MAYBE(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + BELOW(2), GL_TEXTURE_CUBE_MAP_NEGATIVE_Y,
                                 ONE_OF(textures[1].names), 1));
    MAYBE(glFramebufferRenderbuffer(GL_FRAMEBUFFER, ANY(GL_DEPTH_ATTACHMENT, GL_DEPTH_STENCIL_ATTACHMENT),
                                    GL_RENDERBUFFER, ONE_OF(renderbuffers)));
    MAYBE(glDrawBuffers(2, (GLenum[]){ANY(GL_NONE, GL_COLOR_ATTACHMENT0), ANY(GL_NONE, GL_COLOR_ATTACHMENT1)}));
    MAYBE(glReadBuffer(ANY(GL_NONE, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT7)));
    for (GLenum name = GL_FRAMEBUFFER_DEFAULT_WIDTH; name <= GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS; name++)
        MAYBE(glFramebufferParameteri(GL_FRAMEBUFFER, name, BELOW(5)));
    MAYBE(glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, BELOW(2)));
}

static void scramble_window_buffers(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    MAYBE(glDrawBuffers(1, (GLenum[]){ANY(GL_NONE, kit_is_es() ? GL_BACK : GL_BACK_LEFT)}));
    MAYBE(glReadBuffer(ANY(GL_NONE, GL_BACK)));
}

static void scramble_program(GLuint program)
{
    MAYBE(glProgramUniform4fv(program, glGetUniformLocation(program, "tints[1]"), 1 + BELOW(2), scramble_reals()));
    MAYBE(glProgramUniformMatrix3x2fv(program, glGetUniformLocation(program, "skew"), 1, BELOW(2), scramble_reals()));
    MAYBE(glProgramUniform2i(program, glGetUniformLocation(program, "steps"), -BELOW(99), BELOW(3)));
    MAYBE(glProgramUniform1i(program, glGetUniformLocation(program, "image"), BELOW(8)));
    MAYBE(glUniformBlockBinding(program, 0, BELOW(8)));
}

static void scramble_programs(void)
{
    GLuint pipeline = REAL_ONE_OF(pipelines), program = ONE_OF(programs);
    MAYBE(glUseProgramStages(pipeline, ANY(GL_VERTEX_SHADER_BIT, GL_ALL_SHADER_BITS), ONE_OF(programs)));
    MAYBE(glActiveShaderProgram(pipeline, ONE_OF(programs)));
    MAYBE(glBindProgramPipeline(ONE_OF(pipelines)));
    for (int i = 1; i < FEW; i++)
        scramble_program(programs[i]);
    if (scramble_wanted()) {
        glUseProgram(program);
        if (program && !kit_is_es())
            MAYBE(glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, (GLuint[]){BELOW(2)}));
    }
    for (int stage = 0; stage < 2 && kit.options.profile == KIT_COMPAT; stage++) {
        GLenum target = stage ? GL_FRAGMENT_PROGRAM_ARB : GL_VERTEX_PROGRAM_ARB;
        MAYBE(glBindProgramARB(target, ONE_OF(assembly[stage])));
        MAYBE(glProgramLocalParameter4fvARB(target, BELOW(16), scramble_reals()));
    }
}

void scramble_objects(void)
{
    KitProfile profile = kit.options.profile;
    for (int round = 0; round < 2; round++) {
        if (profile != KIT_ES1) {
            MAYBE(glBindVertexArray(ONE_OF(arrays)));
            scramble_attributes();
        }
        if (profile == KIT_COMPAT || profile == KIT_ES1)
            scramble_fixed_arrays();
        MAYBE(glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, ONE_OF(buffers)));
    }
    if (scramble_wanted()) {
        bind_vertices();
        glBufferData(GL_ARRAY_BUFFER, BUFFER_SIZE + BELOW(64), kit_bytes(1024, BELOW(999)), GL_STATIC_DRAW);
    }
    MAYBE(glBindBuffer(GL_ARRAY_BUFFER, ONE_OF(buffers)));
    if (profile == KIT_ES1)
        return;
    scramble_buffer_bindings();
    scramble_programs();
    MAYBE(scramble_window_buffers());
    MAYBE(scramble_framebuffer());
    MAYBE(glBindFramebuffer(GL_READ_FRAMEBUFFER, ONE_OF(framebuffers)));
    MAYBE(glBindRenderbuffer(GL_RENDERBUFFER, ONE_OF(renderbuffers)));
    for (int i = 1; i < FEW; i++) {
        MAYBE(glBindSampler(BELOW(10), samplers[i]));
        MAYBE(scramble_parameters(SCRAMBLE_SAMPLER, samplers[i]));
    }
}
