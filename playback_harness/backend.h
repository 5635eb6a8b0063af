/* Between the shared harness and the folder of one API. That folder defines every harness_api_ function, and a
 * replay.h that includes harness.h, defines EVENT and, unless FRAME2C_READER is defined, includes events.h. */
#pragma once

#include "harness.h"

typedef enum {
    HARNESS_RGBA8,      /* 4 bytes a texel */
    HARNESS_RGBA_FLOAT, /* 4 floats: any colour format that bytes would not hold */
    HARNESS_DEPTH,      /* 1 float */
} HarnessTexels;

/* Rows run from the top, with no padding. Whoever passes an image keeps its texels. */
typedef struct {
    char name[96];
    int width, height;
    HarnessTexels kind;
    void *texels;
} HarnessImage;

size_t harness_texel_size(HarnessTexels kind);

/* Running a frame */

/* Comes before setup(). The device counts from 0; -1 leaves the choice to the back end, which prints its renderer. */
void harness_api_open(int device);
/* Waits until the device has done all that it was given. */
void harness_api_wait(void);
void harness_api_close(void);

_Noreturn void harness_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Zeroed memory, and realloc(); neither returns null. */
void *harness_allocate(size_t size);
void *harness_resize(void *memory, size_t size);

/* Whether this frame's output is looked at. If not, the back end reads nothing back. */
bool harness_wants_output(void);
/* The picture that the frame presents, as HARNESS_RGBA8. The last one of a frame counts. */
void harness_take_picture(const HarnessImage *picture);
/* A buffer or image that a frame with nothing to show has written, by its name in checksums.txt. */
void harness_take_result(const char *name, const void *bytes, size_t size);

/* Watching events. An API that records now and runs later may answer as late as in harness_api_deliver(). */

/* A look at the target of an event: the first image that it writes. */
typedef struct {
    int event;
    bool before;    /* as the event found it, rather than as it left it */
    bool one_pixel; /* only the texel at x, y is wanted; the image still gives the target's whole size */
    int x, y;
} HarnessLook;

enum { HARNESS_STATISTICS = 4 }; /* vertices, primitives, fragments, compute invocations */

typedef struct {
    char target[96];
    double gpu_us;                          /* negative if the driver has no timers */
    int64_t statistics[HARNESS_STATISTICS]; /* negative where the driver does not count */
} HarnessCost;

/* Comes before harness_api_open(), if any of the following may be called. */
void harness_api_watch(void);
/* Whether the call that is about to be made is an event. */
bool harness_api_is_event(const char *call, void *stream);
/* Whether that event can be looked at in this frame, as the first one always can. If not, the harness leaves it and
 * all later events out, and comes back to it in another frame. */
bool harness_api_can_look(void);
/* Answered by harness_take_target(). */
void harness_api_look(const HarnessLook *look);
/* Bracket an event; answered by harness_take_cost(). */
void harness_api_start_timer(int event);
void harness_api_stop_timer(int event);
/* Tells harness_take_state() what the event just made depends on, if the API can be asked. */
void harness_api_describe(void);
/* Hands every target, texture and buffer to harness_dump_image() and harness_dump_bytes(): as they are after the event
 * just made, or outside frame() as they are now. */
void harness_api_dump(void);
/* Follows frame(): waits for the device, and gives every answer that is still owed. */
void harness_api_deliver(void);

/* The target is null if the event writes no image. A look at a pixel outside the target needs no answer. */
void harness_take_target(const HarnessLook *look, const HarnessImage *target);
void harness_take_cost(int event, const HarnessCost *cost);
void harness_take_state(const char *key, const char *format, ...) __attribute__((format(printf, 2, 3)));
void harness_dump_image(const HarnessImage *image);
void harness_dump_bytes(const char *name, const void *bytes, size_t size);

/* For an event that begins with an earlier call than the one that names it, as glEnd begins with glBegin. Returns
 * whether that call is to be made. */
bool harness_event_open(void);

/* "object", "object.level2" or "object.level2.layer3". */
void harness_name_image(char *name, size_t size, const char *object, int level, int layer);
/* The variable of src/ that lies there, or null. */
const char *harness_variable_at(const void *address);
/* The variable of src/ whose name has this prefix and that begins with this handle; null unless there is just one. */
const char *harness_variable_holding(const char *prefix, const void *handle, size_t size);
