/* What the forms of glClearBuffer ask for. The hook and the serializer must agree on that. */
#pragma once

#include "common/model/gl_model.h"

/* As glClear's bits; 0 for a call that is refused. Of the colours, it reaches one draw buffer alone. `command` is
 * canonical, and may be any. */
static inline GLbitfield gl_clear_call_planes(uint32_t command, uint64_t buffer, uint64_t draw_buffer)
{
    bool is_real = command == CMD_glClearBufferfv || command == CMD_glClearNamedFramebufferfv;
    bool is_signed = command == CMD_glClearBufferiv || command == CMD_glClearNamedFramebufferiv;
    bool is_unsigned = command == CMD_glClearBufferuiv || command == CMD_glClearNamedFramebufferuiv;
    bool is_both = command == CMD_glClearBufferfi || command == CMD_glClearNamedFramebufferfi;
    if (buffer == GL_COLOR)
        return is_real || is_signed || is_unsigned ? GL_COLOR_BUFFER_BIT : 0;
    if (draw_buffer)
        return 0;
    return buffer == GL_DEPTH && is_real           ? GL_DEPTH_BUFFER_BIT
           : buffer == GL_STENCIL && is_signed     ? GL_STENCIL_BUFFER_BIT
           : buffer == GL_DEPTH_STENCIL && is_both ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                                   : 0;
}

/* The colours that the command can clear: GL_INT, GL_UNSIGNED_INT, or GL_FLOAT for all that are not integers. */
static inline GLenum gl_clear_call_color_type(uint32_t command)
{
    if (command == CMD_glClearBufferiv || command == CMD_glClearNamedFramebufferiv)
        return GL_INT;
    return command == CMD_glClearBufferuiv || command == CMD_glClearNamedFramebufferuiv ? GL_UNSIGNED_INT : GL_FLOAT;
}
