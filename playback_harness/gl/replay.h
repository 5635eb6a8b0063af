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
} WindowInfo;

typedef struct {
    ContextProfile profile;
    int major, minor;
    bool forward_compatible, robust;
    ReplayContext share;
} ContextInfo;

ReplayWindow create_window(const WindowInfo *info);
void resize_window(ReplayWindow window, int width, int height);
void destroy_window(ReplayWindow window);
ReplayContext create_context(const ContextInfo *info);
void destroy_context(ReplayContext context);
/* The windows are null for a context with no surface. */
void make_current(ReplayContext context, ReplayWindow draw, ReplayWindow read);
void present(ReplayWindow window);

/* Stops with a message unless the current context has one of these versions or extensions, parted by spaces. */
void require(const char *versions_or_extensions);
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
