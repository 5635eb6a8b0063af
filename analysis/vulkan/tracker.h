/* Vulkan's state as a project's calls set it: how each object was made, what each descriptor set holds, and what each
 * command buffer has bound and set. This is the one place in analysis/ that knows what a draw or a dispatch reads.
 *
 * Give it each statement of the set-up and then of the frame, and ask it between statements. Calls within control flow
 * count as if they ran once. All that it returns lasts until vulkan_tracker_finish(). One thread. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/tracking/reads.h"
#include "analysis/vulkan/descriptor_set.h"
#include "analysis/vulkan/rules.h"

/* One life of an object's variable. */
typedef struct TrackedObject TrackedObject;

/* A descriptor set at a bind point. */
typedef struct TrackedBinding TrackedBinding;
struct TrackedBinding {
    const TrackedBinding *next;
    uint64_t number;
    const Object *object;  /* null if its descriptors were pushed, and for a null handle */
    const TrackedSet *set; /* later updates of an allocated set show here */
    const Call *call;      /* that bound or pushed it */
    uint32_t first_offset; /* its first among that call's dynamic offsets */
};

/* What a command buffer has at one bind point. It never changes, so a draw may keep it until it is submitted. */
typedef struct BindPointState {
    TrackedObject *pipeline; /* or one that stands for all the shaders that can run; may be null */
    TrackedObject *shaders[SHADER_STAGE_COUNT];
    bool has_shaders;           /* they were bound later than any pipeline */
    const TrackedBinding *sets; /* a list, in no order */
} BindPointState;

/* A call that binds or sets a piece of a command buffer's state. */
typedef struct VulkanSetting VulkanSetting;
struct VulkanSetting {
    const Statement *statement;
    const char *key;              /* the command and the numbers that say which piece: "SetViewport 0 1" */
    const BindPoint *point;       /* whose draws or dispatches read it; null for all */
    const VulkanSetting *earlier; /* the last with the same key in this recording, or null */
    bool replaces_unseen;         /* `earlier` is wholly replaced, with no draw or dispatch since it was set */
};

/* What the tracker found of the statement that it was last given. */
typedef struct VulkanTrackedCall {
    const Object *commands;       /* the command buffer that it records into, begins or ends; null if none is known */
    const VulkanSetting *setting; /* null unless it binds or sets state */
    const BindPoint *runs;        /* the bind point whose shaders it runs, or null */
    /* At the bind point that it binds to or runs, after the call; null for any other call. */
    const BindPointState *bound;
} VulkanTrackedCall;

typedef struct VulkanTracker {
    VulkanTrackedCall last;
    bool bindings_hidden; /* some call has copied descriptors, or bound a set in a way that is not followed */

    /* The rest is private. */
    Arena arena, *block_arena;
    const Source *source;
    TrackedObject **objects; /* by Object.index */
    GPtrArray *lives;        /* every TrackedObject */
    GHashTable *recordings;  /* by command buffer */
} VulkanTracker;

/* Shaders' blocks are allocated in `block_arena`, and outlive the tracker. With null, they do not. */
void vulkan_tracker_init(VulkanTracker *tracker, const Source *source, Arena *block_arena);
void vulkan_tracker_finish(VulkanTracker *tracker);
/* Applies the statement, and sets tracker->last. */
void vulkan_tracker_follow(VulkanTracker *tracker, const Statement *statement);

/* The call that last made the object. Null if none has, and for null. */
Call *vulkan_tracker_creation(const VulkanTracker *tracker, const Object *object);
/* The same of one life; null for one that stands for several. */
Call *vulkan_tracker_made_by(const TrackedObject *object);
/* That call's pCreateInfo or pCreateInfos, or null. */
const Value *vulkan_tracker_info(const VulkanTracker *tracker, const Object *object);

/* Calls `visit` for the latest setting of each key in the recording of this command buffer, or with null of all. */
typedef void VulkanSettingVisitor(const VulkanSetting *setting, void *user);
void vulkan_tracker_visit_settings(const VulkanTracker *tracker, const Object *commands, VulkanSettingVisitor *visit,
                                   void *user);

/* How many sets a call of VULKAN_STEP_BIND_SETS binds. */
uint32_t vulkan_tracker_set_count(const Call *call);
/* That of an execution of generated commands; null if it has none, and for any other call. */
const Object *vulkan_tracker_execution_set(const Call *call);
/* Null if no set of that number is bound. */
const TrackedBinding *vulkan_tracker_binding(const BindPointState *bound, uint64_t number);
/* The argument that holds the dynamic offset of the binding's first descriptor, or null if the call gave too few. */
Value *vulkan_tracker_dynamic_offset(const TrackedBinding *set, uint32_t binding);
/* Block: those that the bound pipeline's shaders declare, push constants too. Sets `all`, which may be null, to whether
 * they can read no others. */
const GPtrArray *vulkan_tracker_blocks(VulkanTracker *tracker, const BindPointState *bound, bool *all);
/* Appends a BufferRead for each buffer that a draw or a dispatch may read through descriptors, as the sets stand now.
 * Of an array of descriptors, a block is matched only with the first. Where the pipeline's blocks are not all known,
 * every buffer in every bound set is listed, but for the sets in `listed`, which is a set of TrackedSet and gains them.
 */
void vulkan_tracker_find_reads(VulkanTracker *tracker, const BindPointState *bound, GHashTable *listed, GArray *reads);
