/* The program's contexts, share groups and windows, the same over GLX and EGL. These structures hold the facts that
 * every module needs. What one module alone keeps is its part: a type of its own, which only it can see into.
 *
 * A context belongs to the thread on which it is current. Its group's `lock` guards the group's parts, and is never
 * held across a call to the driver that may block. The group's `gate` is held for reading across the program's calls
 * that change shared objects, and for writing while the hook reads those objects. */
#pragma once

#include "capture/core/wayland_key.h"
#include "capture/gl/driver/driver.h"
#include "capture/os/hook.h"

#include <pthread.h>

typedef struct GlPlatform GlPlatform;
typedef struct GlRecorder GlRecorder;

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

/* A window, a pbuffer or a pixmap. */
typedef struct GlWindow {
    struct GlWindow *next;
    const GlPlatform *platform;
    void *display;
    uintptr_t handle;
    uint64_t native;        /* the X window or the wayland_window(), or 0 */
    uint32_t number;        /* its name in a capture */
    bool swapped;           /* at least once; of a front buffer, shown by a flush */
    bool is_front;          /* it stands for the front buffer of another window */
    struct GlWindow *front; /* what stands for this window's front buffer, or null */
    bool offscreen, destroyed;
    bool key_sought;
    WaylandKey *key;
    struct {
        int size[2], viewport[2]; /* as the HUD last saw them */
        uint64_t trusted_until;
    } hud;
    _Atomic uint32_t capture; /* the last that recorded it */
    WindowInfo info;          /* as that capture last saw it */
    GLbitfield outdated; /* the buffers that have changed in that capture, but not in its replay (record/front.h) */
} GlWindow;

typedef struct GlGroup {
    pthread_mutex_t lock;
    pthread_rwlock_t gate;
    unsigned contexts;
    _Atomic bool shared; /* it has had two contexts at once */

    /* The modules' parts. */
    struct GlGroupSnapshot *snapshot;
    struct GlDeletedTextures *deleted_textures;
    struct GlFlushes *flushes;
    struct GlMappings *mappings;
    struct GlGroupLists *lists;
    struct GlGroupHoles *holes;
    struct GlGroupPrograms *programs;
    struct GlGroupObjects *objects;
    struct GlDeletedNames *deleted_names;
    struct GlGroupOwnNames *own_names;
} GlGroup;

enum { GL_ATTRIBUTE_LIMIT = 64 };

typedef struct GlContext {
    struct GlContext *next;
    const GlPlatform *platform;
    void *display, *handle;
    void *config;                       /* owned by the platform's library, or by us if `owns_config` */
    int attributes[GL_ATTRIBUTE_LIMIT]; /* as it was made with, without the terminator */
    size_t attribute_count;
    bool owns_config, has_attributes;
    bool current, destroyed;
    uint32_t number; /* its name in a capture */
    GlGroup *group;
    GlWindow *draw, *read;

    ContextInfo info;  /* as asked for; corrected when it is first made current */
    GlFlavour flavour; /* 0 until then */
    int version;       /* 45 for 4.5 */
    bool single_buffered, buffering_known;
    bool poses_as_no_error, is_no_error; /* winsys/no_error.h */

    /* These two limit what the hook may call. They are stored atomically, for gl_contexts_is_other_busy(). */
    bool in_primitive;       /* between glBegin and glEnd, where even a query is an error */
    struct GlOpenList *list; /* non-null while a display list is compiled, which would take in the hook's calls */

    uint32_t capture;  /* the last that it joined */
    GlRecorder *frame; /* where the calls of that capture's frame go */

    /* The modules' parts. */
    struct GlJoining *joining;
    struct GlHud *hud;
    struct GlClientArrays *client_arrays;
    struct GlAccumulation *accumulation;
    struct GlAttributeStacks *attribute_stacks;
    struct GlDeletedVertices *deleted_vertices;
    struct GlFeedbackInFrame *feedback;
    struct GlFront *front;
    struct GlMaps *maps;
    struct GlResize *resize;
    struct GlResults *results;
    struct GlHelper *helper;
    struct GlStaleBindings *stale_bindings;
    struct GlExtensionState *extension_state;
    struct GlExtensions *extensions;
    struct GlLastCalls *last_calls;
    struct GlContextLists *lists;
    struct GlFragmentShaders *fragment_shaders;
    struct GlUnflushed *unflushed;
    struct GlScopes *scopes;
    struct GlDeletedBuffers *deleted_buffers;
    struct GlContextBuffers *buffers;
    struct GlContextObjects *objects;
    struct GlOwnNames *own_names;
    struct GlErrors *errors;
} GlContext;

/* How a module declares its part. winsys/lifetime.c allocates each part, zeroed, with the context or group. At the end
 * it calls `finish`, which may be null, and frees the part. That may be on any thread, with no context current; and a
 * context's `group` may then be null. */
typedef struct GlContextPart {
    size_t offset, size;
    void (*finish)(GlContext *context);
} GlContextPart;

typedef struct GlGroupPart {
    size_t offset, size;
    void (*finish)(GlGroup *group);
} GlGroupPart;

#define GL_PART(Owner, member, finish)                                                                                 \
    {                                                                                                                  \
        offsetof(Owner, member), sizeof *((Owner *)0)->member, finish                                                  \
    }

/* What the hook itself asks of a window system. `like` gives the display, the format and the attributes. */
struct GlPlatform {
    bool is_egl;
    /* Another context, which shares with `like` unless its handle is null. Null on failure. */
    void *(*create)(const GlContext *like, bool desktop);
    void (*destroy)(const GlContext *like, void *handle);
    bool (*bind)(const GlContext *like, void *handle, const GlWindow *draw, const GlWindow *read);
    bool (*measure)(const GlWindow *window, int *width, int *height);
};

typedef struct GlThread {
    GlContext *context; /* null too for a context that is not being captured */
    unsigned depth;     /* of hooks under way; a call made within one is the driver's or ours, and not the program's */
} GlThread;

extern HOOK_THREAD_LOCAL GlThread gl_thread;

/* The number of the capture under way, or 0. */
extern _Atomic uint32_t gl_context_open_capture;
/* That number if the context has joined the capture, else 0. */
uint32_t gl_context_joined_capture(const GlContext *context);

/* Keeps a list of pairs, up to its terminator. */
void gl_context_keep_attributes(GlContext *context, const int *attributes, int terminator);
int gl_context_attribute(const GlContext *context, int name, int fallback);

/* Whether the context has at least this version of its kind of OpenGL; 0 stands for never. */
bool gl_context_has(const GlContext *context, int desktop, int embedded);
/* Whether making these current would change nothing. */
bool gl_context_is_bound_to(const GlContext *context, const void *handle, uintptr_t draw, uintptr_t read);
/* Makes the context current again, after one of the hook's own. */
void gl_context_rebind(const GlContext *context);
/* Call after any other call of the hook's that may have made the driver look at the window. */
void gl_context_notice_resize(void);

static inline ReplayWindow gl_context_window_number(const GlWindow *window)
{
    return window ? window->number : 0;
}
