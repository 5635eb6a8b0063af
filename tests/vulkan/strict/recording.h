/* What the layer keeps of each command buffer: its uses of resources, in order, to be applied when it runs. */
#pragma once

#include "tests/vulkan/strict/contents.h"

typedef struct Recording {
    struct Recording *next, **link; /* in its pool */
    Device *device;
    VkCommandBuffer handle;
    uint32_t family;
    unsigned pending; /* how often it is in batches that are held back */
    bool hangs;       /* it loses the device */
    Arena arena;
    struct Step *steps, **end;
    struct Step *after_pass; /* the uses with which the current render pass will end */
    Slot *slots, **free_slot;
    Slot *slot;                                    /* of the current command, once it has one */
    struct Shadows *shadows;                       /* descriptors.h; it lies in the arena */
    void (*on_reset)(struct Recording *recording); /* may be null */
} Recording;

extern const Entry recording_entries[];

/* Between these, which take and release the lock, the uses of one command are added. They come before whatever the
 * driver is given next. recording_close() returns the device. */
Recording *recording_open(VkCommandBuffer handle);
Device *recording_close(Recording *recording);
void recording_add(Recording *recording, Use use);
/* recording_end_pass() adds what recording_add_after_pass() has put by. */
void recording_add_after_pass(Recording *recording, Use use);
void recording_end_pass(Recording *recording);

/* What descriptors.h is to do while the commands run. The visit takes in secondary command buffers. */
struct Translation;
void recording_add_translation(Recording *recording, const struct Translation *translation);
typedef void TranslationVisitor(Device *device, const struct Translation *translation, bool *is_stopped);
void recording_visit_translations(const Recording *recording, TranslationVisitor *visitor, bool *is_stopped);

/* Applies the uses, those of secondary command buffers included. False if it loses the device. */
bool recording_apply(const Recording *recording);
