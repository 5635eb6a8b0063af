/* Reads a context back, and records it as ordinary calls. All of this runs on the context's own thread.
 *
 * Shared objects and windows are read through a helper: a second context of the same group, with all its state at the
 * defaults. The program's pixel store, open queries, conditional render and debug callback then cannot spoil a read,
 * and a read cannot spoil them. For OpenGL ES the helper is a desktop context where the driver allows it, since only
 * those can read every kind of texture. What belongs to the context alone is read in the context, which is left as it
 * was. */
#pragma once

#include "capture/gl/objects.h"
#include "capture/gl/pixels.h"

/* The context through which objects are being read. Recorded calls must suit `context`, whichever that is. */
typedef struct GlReader {
    GlContext *context;
    void *helper; /* null while it is `context` itself */
    bool desktop;
    bool has_attached;  /* the program's renderbuffers */
    GLuint programs[3]; /* surfaces.c */
} GlReader;

/* Records the context, its windows and, unless another context has, its group's objects. */
void gl_snapshot(GlContext *context);
/* These record a window's creation and contents, once a capture. */
void gl_snapshot_windows(GlContext *context);
void gl_snapshot_window(GlContext *context, GlWindow *window);
/* Writes the reference picture. `is_stale` says that the window's buffers are out of date (resize.h). */
void gl_snapshot_picture(GlContext *context, GlWindow *window, bool is_stale);

/* The parts of the snapshot, by the file that holds them. */

/* helper.c. False, with the capture abandoned, if the driver gives no helper. The window may be null. */
bool gl_helper_enter(GlReader *reader, GlContext *context, const GlWindow *window);
void gl_helper_leave(GlReader *reader);
/* Ends the one that had to outlive its visit, if any did. */
void gl_helper_destroy(GlContext *context);

/* snapshot_windows.c. The first is called in the context, and says whether the second is due, in the helper. */
bool gl_window_claim(GlContext *context, GlWindow *window);
/* The recorder is null for the set-up. */
void gl_window_record_contents(GlReader *reader, GlRecorder *recorder, const GlWindow *window);

typedef struct GlWindowReading {
    GlPacking packing;
    GLenum target, buffer;
    GLuint framebuffer;
} GlWindowReading;

/* Between these, glReadPixels in the context itself gives the window's picture. */
void gl_window_reading_begin(GlContext *context, const GlWindow *window, GlWindowReading *saved);
void gl_window_reading_end(GlContext *context, const GlWindowReading *saved);

/* snapshot_buffers.c */
void gl_snapshot_buffers(GlReader *reader);

/* snapshot_textures.c */
typedef struct GlTextureKind {
    GLenum target, binding;
    int dimensions; /* of its glTexImage call */
} GlTextureKind;

enum { GL_TEXTURE_KINDS = 11 };

/* Ends with a target of 0. */
extern const GlTextureKind gl_texture_kinds[GL_TEXTURE_KINDS + 1];
bool gl_is_multisample(const GlTextureKind *kind);
/* Binds it to the target that it was made for; null if it has none. */
const GlTextureKind *gl_texture_bind(GLuint name);
void gl_snapshot_textures(GlReader *reader);
/* Of the one that is bound to the kind's target. */
void gl_record_texture_parameters(GlRecorder *recorder, const GlTextureKind *kind, bool is_view);
/* Makes active a unit that has texture 0 there, since unbinding one that another context has deleted would end it. */
bool gl_select_default_texture(const GlTextureKind *kind);
void gl_snapshot_samplers(GlContext *context);
/* The images and the parameters of texture 0, in the context itself. */
void gl_snapshot_default_images(GlReader *reader);
void gl_record_default_textures(GlRecorder *recorder);

/* texture_parameters.c. Call the first before the helper, which may lack the context's extensions, reads textures. */
void gl_note_texture_extras(GlContext *context);
/* The second records, as calls of the frame, what has changed since the first; and empties the map. */
void gl_texture_parameters_keep(GlContext *context, Map *kept);
void gl_texture_parameters_record_changes(GlContext *context, Map *kept);

/* texture_images.c: the texture that is bound to the kind's target. */
/* `store` is the stand-in for a buffer texture's deleted buffer, or 0. */
void gl_texture_record_storage(GlRecorder *recorder, const GlTextureKind *kind, GLuint store);
void gl_texture_record_images(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name);

/* surfaces.c. Records, through the helper, what OpenGL has no upload for: a window, a renderbuffer or a layer of a
 * texture. */
typedef struct GlSurface {
    const GlWindow *window;
    GLuint renderbuffer, texture;
    GLint layer; /* -1 if it has none */
    GLint width, height, samples;
} GlSurface;

void gl_surface_record(GlReader *reader, GlRecorder *recorder, const GlSurface *surface);
void gl_surfaces_finish(GlReader *reader);

/* snapshot_framebuffers.c. Stand-ins for orphans (orphans.h) are made in the context, and then read in the helper. */
bool gl_stand_ins_make(GlContext *context);
void gl_snapshot_renderbuffers(GlReader *reader, bool shared_too);
void gl_snapshot_framebuffers(GlContext *context);
/* The buffers of the default framebuffer, and the bindings. */
void gl_record_framebuffer_state(GlRecorder *recorder);

/* snapshot_vertex_arrays.c */
void gl_snapshot_vertex_arrays(GlContext *context);
void gl_record_vertex_state(GlRecorder *recorder);

/* snapshot_programs.c */
void gl_snapshot_programs(GlContext *context);
void gl_snapshot_pipelines(GlContext *context);
void gl_record_program_state(GlRecorder *recorder);

/* queries.c and feedback.c */
void gl_snapshot_queries(GlContext *context);
void gl_snapshot_feedbacks(GlContext *context);
/* These begin again what is under way. */
void gl_record_open_queries(GlRecorder *recorder);
void gl_record_open_feedback(GlRecorder *recorder);
void gl_record_feedback_state(GlRecorder *recorder);
