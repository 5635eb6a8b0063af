#include "capture/gl/shaders/fetch.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/shaders/own_draw.h"
#include "capture/gl/track/objects.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUP_SIDE = 8 };

bool gl_fetch_is_supported(const GlContext *context)
{
    return gl_context_has(context, 43, 31);
}

/* Whether the name that the driver reports at a binding would bind the same thing again. */
static bool can_rebind(GlContext *context, uint32_t object_class, GLuint name)
{
    const GlObject *live = gl_objects_find(context, object_class, name);
    return !name || (live && !gl_objects_may_be_stale(context, live));
}

static GLuint make_program(const GlContext *context, const char *source, GLint image_unit)
{
    char entry[512];
    snprintf(entry, sizeof entry,
             "layout(local_size_x = %d, local_size_y = %d) in;\n"
             "layout(rgba32ui, binding = %d) writeonly uniform highp uimage2D words; uniform int slice;\n"
             "void main() {\n"
             "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
             "    if (all(lessThan(at, imageSize(words)))) imageStore(words, at, fetch(ivec3(at, slice)));\n"
             "}\n",
             GROUP_SIDE, GROUP_SIDE, image_unit);
    const char *version = context->flavour & ON_DESKTOP    ? "#version 430\n"
                          : gl_context_has(context, 0, 32) ? "#version 320 es\n"
                                                           : "#version 310 es\n";
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER);
    glShaderSource(shader, 3, ((const char *[]){version, source, entry}), NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    glLinkProgram(program);
    return program;
}

/* 0 if no unit is free to make it on. */
static GLuint make_output(const GLint size[3])
{
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLuint texture = 0;
    if (gl_texture_select_default(gl_texture_kinds)) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32UI, size[0], size[1]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    glActiveTexture(active);
    return texture;
}

static bool read_slices(GLuint program, GLuint output, const GLint size[3], GlFetched *words)
{
    GLuint theirs = (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING), framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glGetError();
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, output, 0);
    glUniform1i(glGetUniformLocation(program, "image"), gl_get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    for (GLint slice = 0; slice < size[2]; slice++) {
        glUniform1i(glGetUniformLocation(program, "slice"), slice);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glDispatchCompute((GLuint)(size[0] + GROUP_SIDE - 1) / GROUP_SIDE,
                          (GLuint)(size[1] + GROUP_SIDE - 1) / GROUP_SIDE, 1);
        glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
        glReadPixels(0, 0, size[0], size[1], GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                     words + (size_t)slice * size[0] * size[1]);
    }
    bool is_read = glGetError() == GL_NO_ERROR;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, theirs);
    glDeleteFramebuffers(1, &framebuffer);
    return is_read;
}

static bool read_through_unit(GLuint program, GLuint unit, const GLint size[3], GlFetched *words)
{
    static const GLenum names[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                   GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    GLint theirs[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        theirs[i] = gl_get_integer_at(names[i], unit);
    GLuint output = make_output(size);
    glBindImageTexture(unit, output, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32UI);
    bool is_read = output && read_slices(program, output, size, words);
    glBindImageTexture(unit, (GLuint)theirs[0], theirs[1], (GLboolean)theirs[2], theirs[3], (GLenum)theirs[4],
                       (GLenum)theirs[5]);
    glDeleteTextures(1, &output);
    return is_read;
}

GlFetched *gl_fetch(GlContext *context, const char *source, const GLint size[3])
{
    GLint image_unit = gl_fetch_is_supported(context) ? gl_get_integer(GL_MAX_IMAGE_UNITS) - 1 : -1;
    while (image_unit >= 0 &&
           !can_rebind(context, CLASS_texture, (GLuint)gl_get_integer_at(GL_IMAGE_BINDING_NAME, (GLuint)image_unit)))
        image_unit--;
    if (image_unit < 0)
        return NULL;
    GLuint program = make_program(context, source, image_unit);
    GLuint unit = (GLuint)gl_get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0,
           sampler = glGetUniformLocation(program, "image") < 0 ? 0 : (GLuint)gl_get_integer(GL_SAMPLER_BINDING);
    GlFetched *words = gl_memory_for_capture((size_t)size[0] * size[1] * size[2] * sizeof *words);
    GlOwnDraw saved;
    bool is_read =
        words && can_rebind(context, CLASS_sampler, sampler) && gl_own_draw_begin_dispatch(context, program, &saved);
    if (is_read) {
        if (sampler)
            glBindSampler(unit, 0);
        is_read = read_through_unit(program, (GLuint)image_unit, size, words);
        if (sampler)
            glBindSampler(unit, sampler);
        gl_own_draw_end(&saved);
    }
    glDeleteProgram(program);
    if (is_read)
        return words;
    free(words);
    return NULL;
}
