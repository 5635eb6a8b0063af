/* OpenGL and OpenGL ES through libepoxy, and the calls that stand in for the window system. */
#pragma once

#include <epoxy/gl.h>

#include "gl/accumulation.h"
#include "gl/restore.h"
#include "gl/results.h"
#include "harness.h"

typedef struct HarnessWindow *ReplayWindow;
typedef struct HarnessContext *ReplayContext;

typedef enum { PROFILE_COMPATIBILITY = 1, PROFILE_CORE, PROFILE_ES } ContextProfile;

typedef struct {
    int width, height;
    int red_bits, green_bits, blue_bits, alpha_bits;
    int depth_bits, stencil_bits, accum_bits;
    int samples;
    bool srgb, single_buffered, offscreen;
    bool stays_linear; /* even under GL_FRAMEBUFFER_SRGB */
} WindowInfo;

typedef struct {
    ContextProfile profile;
    int major, minor;
    bool forward_compatible, robust;
    ReplayContext share;
} ContextInfo;

/* A count is 0 for what is no array, and -1 for one with no size. The outer array is a storage block's own member,
 * whose elements are structures or arrays. */
typedef struct {
    const char *name;
    int offset, count, stride, matrix_stride, outer_count, outer_stride;
} MemberLayout;

ReplayWindow create_window(const WindowInfo *info);
void resize_window(ReplayWindow window, int width, int height);
void destroy_window(ReplayWindow window);
ReplayContext create_context(const ContextInfo *info);
void destroy_context(ReplayContext context);
/* The windows are null for a context with no surface. */
void make_current(ReplayContext context, ReplayWindow draw, ReplayWindow read);
void present(ReplayWindow window);

/* EGL images, for glEGLImageTarget*. The first two are of the current context's objects; the target is a texture's, or
 * a face. The texels of the third are RGBA, of GL_UNSIGNED_BYTE or GL_FLOAT, and floats are kept in 16 bits. */
GLeglImageOES image_of_texture(GLuint texture, GLenum target, GLint level, GLint layer);
GLeglImageOES image_of_renderbuffer(GLuint renderbuffer);
GLeglImageOES load_image(GLsizei width, GLsizei height, GLenum type, const void *texels);
void destroy_image(GLeglImageOES image);

/* Stops with a message unless the current context has one of these versions or extensions, parted by spaces. */
void require(const char *versions_or_extensions);
/* Stops with a message unless this limit of the current context, such as GL_MAX_SAMPLES, is at least that high. */
void require_limit(GLenum limit, GLint least);
/* Stops with a message if glReadPixels refuses this format for the read framebuffer. On ES each driver has its own. */
void require_read_format(GLenum format, GLenum type);
/* The next compile or link failed for the program too. Any other that fails stops the replay. */
void allow_failure(void);
/* Stops with a message unless the pipeline's programs fit together, as they did for the program. */
void check_pipeline(GLuint pipeline);
/* These two say what the program's link chose, and so what the frame's buffers and glUniformSubroutinesuiv calls
 * assume. The harness makes up for any difference. The interface is GL_UNIFORM_BLOCK or GL_SHADER_STORAGE_BLOCK. */
void block_layout(GLuint program, GLenum interface, const char *name, int count, const MemberLayout *members);
void subroutine_location(GLuint program, GLenum stage, const char *name, GLint location);
/* Unbinds the pixel buffers, puts pixel store and transfer at their defaults, and makes texture unit 0 active. */
void reset_transfer_state(void);
/* glSelectBuffer and glFeedbackBuffer, with memory that lasts for as long as the context uses it. */
void give_select_buffer(GLsizei size);
void give_feedback_buffer(GLsizei size, GLenum type);
/* What the program wrote through a pointer from glMapBuffer or one of its kin. */
void write_mapped(void *mapping, size_t offset, size_t size, const void *data);

#if !defined(FRAME2C_READER) && !defined(HARNESS_ITSELF)
#define EVENT(call, ...) HARNESS_EVENT(#call, NULL, epoxy_##call(__VA_ARGS__))
#include "events.h"
#endif
