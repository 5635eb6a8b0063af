/* What the files that watch events tell each other. They stand in for commands only when an option asks. */
#pragma once

#include "backend_vulkan.h"

/* Defines own_COMMAND, with these parameters, and next_COMMAND for it to call; WATCH() puts it in place. */
#define WATCHER(result, command, ...)                                                                                  \
    static PFN_##command next_##command;                                                                               \
    static result own_##command(__VA_ARGS__)
#define WATCH(command) STAND_IN(command, own_##command, next_##command)
#define WATCH_BOTH(command) (WATCH(command), WATCH(command##KHR))
/* A watcher that makes the call and then takes a note. */
#define AFTER(command, note, arguments, ...)                                                                           \
    WATCHER(void, command, __VA_ARGS__)                                                                                \
    {                                                                                                                  \
        next_##command arguments;                                                                                      \
        note;                                                                                                          \
    }
#define AFTER_BOTH(command, ...) AFTER(command, __VA_ARGS__) AFTER(command##KHR, __VA_ARGS__)

/* A second record of an object, beside the one that the rest of the harness keeps. */
#define WATCHED(type) ((VkObjectType)((type) + 0x10000))

enum { MOST_ATTACHMENTS = 32, MOST_SETS = 32 };

/* One level of one layer. */
typedef struct {
    Image *image; /* null for none */
    uint32_t level, layer;
} Surface;

/* The render pass that a command buffer is in, as much as it takes to end it and begin it again. */
typedef struct {
    enum { OUTSIDE_PASS, IN_RENDER_PASS, IN_RENDERING, IN_RENDERING_KHR } kind;
    VkRenderPassBeginInfo begin;
    uint32_t subpass;
    VkSubpassContents contents;
    bool imageless;
    VkImageView views[MOST_ATTACHMENTS];
    VkRenderingInfo rendering;
    VkRenderingAttachmentInfo attachments[MOST_ATTACHMENTS + 2];
} OpenPass;

typedef struct {
    Record record;
    OpenPass pass;
    int holds;                      /* queries and the like that began within the pass, and may not outlast it */
    int queries;                    /* those of the frame's own that are active */
    VkImageView storage[MOST_SETS]; /* a storage image of each set that is bound for compute */
    /* What was asked for where the pass could not be ended. */
    HarnessLook owed;
    bool owes_dump;
} Recording;

/* watch.c */

Recording *recording_find(VkCommandBuffer commands);
/* That of the event under way. */
Recording *recording_current(void);
/* What that event writes. */
Surface watch_target(void);
Surface surface_of_view(VkImageView view);
void surface_name(Surface surface, char *name, size_t size);

/* passes.c */

void passes_track(void);
Surface passes_target(const OpenPass *pass);
/* Between these two, commands that must stand outside a pass may be recorded. They do nothing outside one. */
void passes_suspend(Recording *recording);
void passes_resume(Recording *recording);

/* readback.c: each records copies, outside any pass, and readback_deliver() hands them on once they have run. */

void readback_look(VkCommandBuffer commands, Surface surface, const HarnessLook *look);
void readback_dump(VkCommandBuffer commands, const Device *device);
bool readback_has_room(void);
void readback_deliver(void);

/* timers.c */

void timers_track(void);
void timers_deliver(void);
