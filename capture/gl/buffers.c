#include "capture/gl/buffers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

size_t gl_buffer_bound_size(GLenum target)
{
    GLint64 size = 0;
    glGetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    return size > 0 ? (size_t)size : (size_t)gl_parameter(CMD_glGetBufferParameteriv, target, GL_BUFFER_SIZE);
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
static GLenum spare_target(void)
{
    return gl_supports(GL_COPY_READ_BUFFER_BINDING) ? GL_COPY_READ_BUFFER : GL_ARRAY_BUFFER;
}

size_t gl_buffer_size(GLuint buffer)
{
    GLenum target = spare_target();
    GLuint bound = (GLuint)gl_integer(gl_buffer_binding(target));
    glBindBuffer(target, buffer);
    size_t size = gl_buffer_bound_size(target);
    glBindBuffer(target, bound);
    return size;
}

bool gl_buffer_fetch(const GlContext *context, GLuint buffer, size_t offset, size_t size, void *out)
{
    if (!glIsBuffer(buffer))
        return false;
    GLenum target = spare_target();
    GLuint bound = (GLuint)gl_integer(gl_buffer_binding(target));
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

void gl_buffer_record_upload(GlRecorder *recorder, GLuint buffer, size_t offset, size_t size)
{
    size_t whole = gl_buffer_size(buffer), rest = whole > offset ? whole - offset : 0;
    size = size && size < rest ? size : rest;
    void *bytes = gl_buffer_copy(recorder->context, buffer, offset, size);
    if (!bytes) {
        gl_record_problem(recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of buffer %u",
                          buffer);
        return;
    }
    GLenum target = spare_target();
    RECORD(recorder, glBindBuffer, target, buffer);
    RECORD(recorder, glBufferSubData, target, (GLintptr)offset, (GLsizeiptr)size, bytes);
    RECORD(recorder, glBindBuffer, target, (GLuint)gl_integer(gl_buffer_binding(target)));
    free(bytes);
}

uint64_t gl_hash(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, size - at);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

/* The kernel reads a byte of each page for us. Where a sandbox forbids that, the program is trusted. */
bool gl_is_readable(const void *memory, size_t size)
{
    enum { PAGE = 4096, BATCH = 64 };
    uintptr_t at = (uintptr_t)memory, end = at + size;
    int saved = errno;
    bool readable = end >= at;
    while (readable && at < end) {
        struct iovec pages[BATCH];
        char bytes[BATCH];
        size_t count = 0;
        for (; count < BATCH && at < end; at = (at | (PAGE - 1)) + 1)
            pages[count++] = (struct iovec){(void *)at, 1};
        ssize_t read = process_vm_readv(getpid(), &(struct iovec){bytes, count}, 1, pages, count, 0);
        readable = read == (ssize_t)count || (read < 0 && errno != EFAULT);
    }
    errno = saved;
    return readable;
}
