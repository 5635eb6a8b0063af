#include "capture/gl/driver/buffer.h"

#include "capture/gl/driver/get.h"

#include <stdlib.h>
#include <string.h>

const GLenum gl_buffer_targets[GL_BUFFER_TARGETS + 1][2] = {
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {0, 0},
};

GLenum gl_buffer_binding(GLenum target)
{
    size_t i = 0;
    while (gl_buffer_targets[i][0] && gl_buffer_targets[i][0] != target)
        i++;
    return gl_buffer_targets[i][1];
}

GLuint gl_buffer_bound_to(GLenum target)
{
    GLenum binding = gl_buffer_binding(target);
    return binding ? (GLuint)gl_get_integer(binding) : 0;
}

const GlIndexedTarget gl_buffer_indexed_targets[GL_CONTEXT_INDEXED_TARGETS + 1] = {
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE, GL_MAX_UNIFORM_BUFFER_BINDINGS},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE,
     GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE,
     GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE,
     GL_MAX_TRANSFORM_FEEDBACK_BUFFERS},
};

const GlIndexedTarget *gl_buffer_indexed_target(GLenum target)
{
    for (size_t i = 0; i < COUNT_OF(gl_buffer_indexed_targets); i++)
        if (gl_buffer_indexed_targets[i].target == target)
            return &gl_buffer_indexed_targets[i];
    return NULL;
}

size_t gl_buffer_bound_size(GLenum target)
{
    GLint64 size = 0;
    glGetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    return size > 0 ? (size_t)size : (size_t)gl_get_parameter(CMD_glGetBufferParameteriv, target, GL_BUFFER_SIZE);
}

bool gl_buffer_read(bool desktop, GLenum target, size_t offset, size_t size, void *out)
{
    size_t whole = gl_buffer_bound_size(target);
    if (offset > whole || size > whole - offset)
        return false;
    if (!size)
        return true;
    glGetError();
    if (desktop) {
        glGetBufferSubData(target, (GLintptr)offset, (GLsizeiptr)size, out);
        return glGetError() == GL_NO_ERROR;
    }
    const void *mapped = glMapBufferRange(target, (GLintptr)offset, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(out, mapped, size);
        glUnmapBuffer(target);
    }
    return mapped != NULL;
}

/* Binding a deleted buffer's name would make a new buffer, and unbinding one would end it; so the copy targets, which
 * programs seldom leave anything in, come first. */
GLenum gl_buffer_spare_target(void)
{
    return gl_get_supports(GL_COPY_READ_BUFFER_BINDING) ? GL_COPY_READ_BUFFER : GL_ARRAY_BUFFER;
}

size_t gl_buffer_size(GLuint buffer)
{
    GLenum target = gl_buffer_spare_target();
    GLuint bound = (GLuint)gl_get_integer(gl_buffer_binding(target));
    glBindBuffer(target, buffer);
    size_t size = gl_buffer_bound_size(target);
    glBindBuffer(target, bound);
    return size;
}

bool gl_buffer_fetch(const GlContext *context, GLuint buffer, size_t offset, size_t size, void *out)
{
    if (!glIsBuffer(buffer))
        return false;
    GLenum target = gl_buffer_spare_target();
    GLuint bound = (GLuint)gl_get_integer(gl_buffer_binding(target));
    glBindBuffer(target, buffer);
    bool done = gl_buffer_read(context->flavour & ON_DESKTOP, target, offset, size, out);
    glBindBuffer(target, bound);
    return done;
}

void *gl_buffer_copy(const GlContext *context, GLuint buffer, size_t offset, size_t size)
{
    void *copy = malloc(size ? size : 1);
    if (copy && gl_buffer_fetch(context, buffer, offset, size, copy))
        return copy;
    free(copy);
    return NULL;
}
