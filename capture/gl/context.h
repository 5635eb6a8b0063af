/* Contexts, share groups and windows, the same over GLX and EGL.
 *
 * A context belongs to the thread on which it is current. Its group's `lock` guards what the group tracks, and is
 * never held across a call to the driver that may block. The gate is held for reading across calls that change shared
 * objects, and for writing while the snapshot reads them. */
#pragma once

#include "capture/core/wayland_key.h"
#include "capture/gl/recorder.h"
#include "capture/os/hook.h"
#include "common/util/map.h"

#include <pthread.h>

typedef struct GlPlatform GlPlatform;

/* Bits, so that a table can say where a row applies. */
typedef enum GlFlavour {
    ON_COMPAT = 1 << 0,
    ON_CORE = 1 << 1,
    ON_ES1 = 1 << 2,
    ON_ES = 1 << 3,
    ON_DESKTOP = ON_COMPAT | ON_CORE,
    ON_EMBEDDED = ON_ES1 | ON_ES,
    ON_FIXED = ON_COMPAT | ON_ES1,
    ON_SHADERS = ON_DESKTOP | ON_ES,
    ON_ALL = ON_DESKTOP | ON_EMBEDDED,
} GlFlavour;

typedef struct GlWindow {
    struct GlWindow *next;
    const GlPlatform *platform;
    void *display;
    uintptr_t handle;
    uint64_t native; /* the X window or the wayland_window(), or 0 */
    uint32_t number;
    bool swapped;
    bool is_front;          /* it stands for the front buffer of another (front.h) */
    struct GlWindow *front; /* or has one that does */
    bool offscreen, destroyed, key_sought;
    WaylandKey *key;
    int hud_size[2];          /* as the HUD last saw it */
    _Atomic uint32_t capture; /* the last that recorded it */
    WindowInfo info;          /* as that capture last saw it */
} GlWindow;

typedef struct GlGroup {
    pthread_mutex_t lock;
    pthread_rwlock_t gate;
    unsigned contexts;
    _Atomic bool shared;
    Map objects, syncs;         /* objects.h */
    _Atomic uint32_t deletions; /* counts, to tell when GlContext.bound is stale */
    unsigned doomed;            /* shaders and programs that were deleted while in use, since the last sweep */
    Map binaries;               /* programs.h */
    GlLog named_strings;
    _Atomic bool may_use_draw_id;  /* one of its shaders */
    _Atomic GLuint highest_orphan; /* orphans.h: no buffer of a higher name may be one */
    _Atomic uint64_t buffer_clock;
    _Atomic bool reuses_names;
    _Atomic bool splits_scopes; /* one of its display lists (lists.h) */
    struct GlGraves *graves;    /* doubts.c */

    /* Of the last capture that recorded the group. */
    uint32_t capture, first_context;
    _Atomic GLuint spare_name;
    Map mappings; /* maps.h */
} GlGroup;

/* Since the context's window was last swapped or bound (resize.h). */
typedef enum GlWindowUse { WINDOW_UNUSED, WINDOW_SEEN_BY_SNAPSHOT, WINDOW_USED } GlWindowUse;

enum { GL_ATTRIBUTE_LIMIT = 64, GL_BOUND_CACHE = 256, GL_FRESH_ARRAYS = 4, GL_SHADER_CONSTANTS = 8, GL_DOUBTS = 32 };

/* doubts.h */
typedef struct GlDoubt {
    uint32_t object_class;
    GLuint name;
    GLenum target, unit; /* each 0 where it has none */
} GlDoubt;

struct GlContext {
    struct GlContext *next;
    const GlPlatform *platform;
    void *display, *handle;
    void *config;                       /* owned by the platform's library, or by us if `owns_config` */
    int attributes[GL_ATTRIBUTE_LIMIT]; /* as it was made with, without the terminator */
    size_t attribute_count;
    bool owns_config, has_attributes;
    bool current, destroyed;
    uint32_t number;
    GlGroup *group;
    GlWindow *draw, *read;

    ContextInfo info;  /* as asked for; corrected when it is first made current */
    GlFlavour flavour; /* 0 until then */
    int version;       /* 45 for 4.5 */
    bool single_buffered, buffering_known;
    bool uses_front, front_drawn; /* front.h */
    GlWindowUse window_use;
    unsigned looks_left; /* resize.c */

    Map objects;
    uint64_t bound[GL_BOUND_CACHE]; /* keys of objects that are known to be tracked */
    uint32_t bound_deletions;
    GLuint fresh_arrays[GL_FRESH_ARRAYS]; /* orphans.h */
    struct GlObject *default_array;
    unsigned array_count, feedback_count; /* without the default ones */
    uint32_t since;                       /* GlGroup.deletions as it was made */
    struct GlExtras *extras;              /* state_extensions.c */
    struct GlCompile *list;               /* the display list being compiled */
    struct GlObject *fragment_shader;     /* the one being defined, of ATI_fragment_shader */
    GLuint bound_fragment_shader;
    GLfloat shader_constants[GL_SHADER_CONSTANTS][4];
    bool in_primitive;
    bool scopes_are_unknown; /* lists.c */
    GLuint pinning;          /* the buffer bound for AMD_pinned_memory, which cannot be asked for */
    GLuint condition;        /* the query of a conditional render */
    GLenum condition_mode;
    GLenum error; /* the program's, which we had to take from the driver */
    unsigned quiet;
    bool muted;
    void *callback, *callback_data;
    struct GlHud *hud;
    bool hud_is_shown;
    void *last_helper; /* helper.c */

    /* Of the last capture that recorded the context. */
    uint32_t capture, missed;
    uint32_t worked_in; /* results.h */
    bool results_are_stale;
    GlRecorder frame;
    bool has_client_arrays, feedback_spans;
    bool draws_front, reads_front; /* by the last make_current */
    GlDoubt doubts[GL_DOUBTS];
    unsigned doubt_count;
    struct GlSentArrays *sent; /* client_arrays.h */
    int pushed_before[2]; /* how many levels of the attribute stacks, server and client, are older than the frame */
};

struct GlPlatform {
    /* Another context of this one's group and format; null on failure. */
    void *(*create)(const GlContext *like, bool desktop);
    void (*destroy)(const GlContext *like, void *handle);
    bool (*bind)(const GlContext *like, void *handle, const GlWindow *draw, const GlWindow *read);
    bool (*measure)(const GlWindow *window, int *width, int *height);
};

extern const GlPlatform gl_glx_platform, gl_egl_platform;

typedef struct GlThread {
    GlContext *context; /* null too for a context that is not wanted */
    bool on_loan;       /* the HUD's context is current in its place, until the driver's call that leaves it */
    unsigned depth;     /* calls made within one of ours are not the program's */
} GlThread;

extern HOOK_THREAD_LOCAL GlThread gl_thread;

/* What the window-system hooks report, each after the driver's call has succeeded. `like` gives the platform, the
 * display, the handle, the config, the attributes and the info. */
void gl_context_created(const GlContext *like, void *share);
/* A null handle means all of the display's. */
void gl_context_destroyed(const GlPlatform *platform, void *display, void *handle);
/* Before the driver's call that makes a context current, or none; and after it, if it failed. */
void gl_context_leaving(const GlPlatform *platform, void *handle, uintptr_t draw, uintptr_t read);
void gl_context_not_left(void);
void gl_context_bound(const GlPlatform *platform, void *display, void *handle, uintptr_t draw, uintptr_t read);
void gl_window_created(const GlPlatform *platform, void *display, uintptr_t handle, uint64_t native, bool offscreen);
void gl_window_destroyed(const GlPlatform *platform, uintptr_t handle);
/* Call before the driver makes a context. False if the context is to be left alone. */
bool gl_context_wanted(void);
/* Keeps a list of pairs, up to its terminator. */
void gl_context_keep_attributes(GlContext *context, const int *attributes, int terminator);
int gl_context_attribute(const GlContext *context, int name, int fallback);

/* A GLX window needs no creating, so one is made up on first sight. Null for the handle 0. */
GlWindow *gl_window_find(const GlPlatform *platform, void *display, uintptr_t handle);

/* Made on first use; null if memory runs out. */
GlWindow *gl_window_front(GlWindow *window);

/* Makes the context current again, after one of the hook's own. */
void gl_context_rebind(const GlContext *context);

/* Whether the context has at least this version of its kind of OpenGL; 0 stands for never. */
bool gl_context_has(const GlContext *context, int desktop, int embedded);

/* Between these the program sees no error and no debug message of ours, and keeps its own. They nest. */
void gl_quiet_begin(GlContext *context);
void gl_quiet_end(GlContext *context);

static inline ReplayWindow gl_window_handle(const GlWindow *window)
{
    return window ? window->number : 0;
}
