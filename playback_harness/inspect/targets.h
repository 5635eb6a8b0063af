/* The images that events write, looks at them, and what else writes them. */
#pragma once

#include "core/image.h"

enum { HARNESS_MOST_TARGETS = 34 };

typedef enum { HARNESS_ASPECT_COLOUR, HARNESS_ASPECT_DEPTH, HARNESS_ASPECT_STENCIL } HarnessAspect;

/* One aspect of one level of one layer. It may be looked at only during the event for which it was found. */
typedef struct {
    char name[96]; /* as its file in a dump: the variable, and then any of .levelN, .layerN, .depth and .stencil */
    int width, height;
    HarnessAspect aspect;
    int level, layer;
    bool layered;        /* the event may write later layers too */
    bool from_bottom;    /* an event's targets of several heights meet at their bottom rows, and not their top ones */
    uintptr_t object[2]; /* for the API's own use */
} HarnessTarget;

/* What wrote an image, where no event is known to have. */
typedef enum {
    HARNESS_BY_START,   /* it was so when the frame began */
    HARNESS_BY_CLEAR,   /* the clear that begins a pass */
    HARNESS_BY_RESOLVE, /* the resolve that ends one */
    HARNESS_BY_UPLOAD,
    HARNESS_BY_OTHER, /* a shader's stores, made levels, another layer of a draw */
} HarnessCause;

typedef struct HarnessLook HarnessLook;
struct HarnessLook {
    HarnessTarget target;
    HarnessArea area; /* within the target, and not empty */
    int event;
    bool before; /* as the event finds it, and not as it leaves it */
    HarnessCause cause;
    /* `texels` is as large as the area, or null if the driver does not let the target be read. */
    void (*take)(const HarnessLook *look, const HarnessRawImage *texels);
};

/* A blit, a copy or a resolve between images. A box is the left, top, right and bottom edges, in pixels from the top
 * left. The edges of `from_box` are in the order in which they meet those of `to_box`, so a flip exchanges two. */
typedef struct {
    HarnessTarget from, to;
    int from_box[4], to_box[4];
    bool by_event; /* the one under way; else it follows the last that was made */
} HarnessCopy;

/* harness_api_targets(), but where --touches names a later layer of a layered target, each is that many layers on.
 * `shifted`, unless null, is set to whether they are. */
size_t harness_targets_followed(HarnessTarget targets[HARNESS_MOST_TARGETS], bool *shifted);

/* The API calls these two while harness_watching, in the order in which the device works. */

/* Something may have written the image of this variable, or a view of its memory, other than an event within those
 * that harness_api_targets() gives for it. Null stands for every image. */
void harness_targets_disturb(const char *variable, HarnessCause cause);
void harness_targets_take_copy(const HarnessCopy *copy);

/* For an image or its variable: a number, never 0, that has grown if it may have been disturbed since. It is the same
 * at the same place in each run of the frame. Sets `cause` to the latest. */
unsigned harness_targets_version(const char *name, HarnessCause *cause);
