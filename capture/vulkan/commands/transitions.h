/* Follows what commands do to images and buffers as a whole: their layouts, their queue families, and which of them
 * holds its memory. Each command buffer keeps a short list of that, so that a submission need not read its commands. */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/objects/image.h"

typedef enum TransitionKind {
    TRANSITION_IMAGE_BARRIER,
    TRANSITION_IMAGE_WRITE,
    TRANSITION_VIEW_WRITE, /* of the view's own levels and layers */
    TRANSITION_BUFFER_BARRIER,
    TRANSITION_BUFFER_WRITE,
} TransitionKind;

typedef struct Transition {
    uint64_t handle;
    TransitionKind kind;
    bool stores; /* a write leaves defined contents; a buffer's barrier is for a write */
    Barrier barrier;
} Transition;

/* The second uses objects_share(), for the commands whose effect depends on how an object was made. */
Recorder transitions_note, transitions_note_shared;
/* The commands run on a queue of this family. One whose object is newer than `time` is of a destroyed object. */
void transitions_apply(LayerDevice *device, const Transition *transitions, size_t count, uint32_t family,
                       uint64_t time);

/* These two serve a captured submission, before it is applied. */
/* Visits each image whose layout the commands change. If no barrier has ever named the image, it is first given the
 * layout that this one finds it in: it is imported, or the program relies on a driver that needs no barrier. One
 * whose first barrier keeps its contents is no longer doubted (aliases.h). */
void transitions_visit(const LayerRecording *recording, void (*visitor)(LayerImage *image));
/* For each command in turn. A shader may have written a buffer over an image, unseen. So what the frame discards of
 * such an image before it has needed the contents is taken to be dead. */
void transitions_foresee_discards(LayerDevice *device, uint32_t command, const void *args);
