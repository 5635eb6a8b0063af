/* The control page: all that frame2c and the hooks in its program's processes say to each other.
 *
 * It is a file in the run folder that both sides map, so the hook needs no descriptor, thread or signal, and it works
 * across the namespaces of a container. Nobody is woken: the hook looks at the end of each frame, and frame2c looks
 * many times a second. Each queue has one writer, so a process that dies at any point blocks no other. frame2c holds
 * an exclusive flock() on the file for as long as it lives. Both sides are of one build. */
#pragma once

#include "common/model/model.h"
#include "common/wire/boundary.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define CONTROL_VARIABLE "FRAME2C_RUN" /* the run folder's absolute path */
#define CONTROL_FILE "control"
#define CONTROL_MAGIC "frame2c " FRAME2C_VERSION
/* A spool is NUMBER.open, and is renamed once it is whole. */
#define CONTROL_OPEN_SUFFIX ".open"
#define CONTROL_WHOLE_SUFFIX ".spool"
#define CONTROL_DELETED "the output folder was deleted or moved; start the program again"
#define CONTROL_ANY_WINDOW UINT64_MAX

enum {
    CONTROL_FRAMES = 1024,
    CONTROL_PROCESSES = 64,
    CONTROL_WINDOWS = 8,
    CONTROL_MESSAGES = 4,
    CONTROL_TIMES = 1024,
    CONTROL_NAME = 128,
    CONTROL_TEXT = 256,
};

/* As in X11. */
enum KeyModifier { KEY_SHIFT = 1 << 0, KEY_CTRL = 1 << 2, KEY_ALT = 1 << 3, KEY_SUPER = 1 << 6 };

typedef struct Key {
    uint32_t keysym;    /* in lower case */
    uint32_t modifiers; /* KeyModifier: these must be down, and others may be */
    char name[64];
} Key;

/* What the user asked for. It does not change once the program has started. */
typedef struct CaptureSettings {
    Boundary boundary;
    ApiId api; /* API_COUNT for the upper one */
    bool exit, pause, hud, timeline, all_extensions;
    uint32_t count;
    uint64_t after;     /* a control_now() time, or 0 */
    uint64_t slower_ns; /* or 0 */
    Key key;
    char process[CONTROL_NAME]; /* or empty */
    uint32_t frame_count;
    uint64_t frames[CONTROL_FRAMES]; /* ascending; each begins a run of `count` */
} CaptureSettings;

/* One frame that is to be captured. */
typedef struct CaptureRequest {
    uint64_t spool;  /* its number */
    uint64_t frame;  /* that is captured */
    uint64_t listed; /* the frame of --frame that it stands for, which is earlier if it was put off; or 0 */
    bool triggered;  /* something other than --frame asked for it, as well or instead */
} CaptureRequest;

typedef enum MessageKind { MESSAGE_CAPTURED, MESSAGE_FAILED, MESSAGE_PAUSED, MESSAGE_NOTICE } MessageKind;

typedef struct ControlMessage {
    MessageKind kind;
    CaptureRequest request;
    char text[CONTROL_TEXT];
} ControlMessage;

/* Item N lies at N modulo the size of the array beside it. */
typedef struct ControlQueue {
    atomic_uint written, read;
} ControlQueue;

typedef struct FrameTime {
    uint64_t frame, start, end;
    uint64_t cpu_ns; /* of the whole process */
    bool captured;
} FrameTime;

typedef enum CaptureStage { STAGE_IDLE, STAGE_SNAPSHOT, STAGE_FRAME } CaptureStage;

/* How far the spool writer has got, for when the process dies. */
typedef struct SpoolState {
    atomic_bool has_frame_calls;
    char failure[CONTROL_TEXT];
} SpoolState;

typedef enum SlotState { SLOT_FREE, SLOT_CLAIMED, SLOT_LIVE } SlotState;

/* One process. Its hook claims the slot; frame2c zeroes it once the process has ended. */
typedef struct ProcessSlot {
    atomic_uint state; /* SlotState */

    /* From the hook. */
    int32_t pid;            /* in its own namespace */
    uint64_t pid_namespace; /* the inode of that, or 0 if it has no /proc */
    char name[CONTROL_NAME];
    uint64_t claimed_at;                       /* when it claimed the slot */
    _Atomic uint64_t frames;                   /* that have ended */
    _Atomic uint64_t windows[CONTROL_WINDOWS]; /* the X11 windows of its latest presents */
    atomic_uint frames_due;                    /* frames that a trigger asked for, and that have not begun */
    atomic_bool paused;
    atomic_bool satisfied; /* it has dealt with all that the options ask for */
    atomic_bool exited;    /* by exit(), so it has not crashed */
    atomic_uint stage;     /* CaptureStage, of `request` */
    CaptureRequest request;
    SpoolState spool;
    ControlQueue message_queue, time_queue;
    ControlMessage messages[CONTROL_MESSAGES];

    /* To the hook. */
    atomic_int outer_pid;       /* in frame2c's namespace */
    _Atomic uint64_t trigger;   /* a window to take a frame of, CONTROL_ANY_WINDOW, or 0 */
    _Atomic uint64_t status_at; /* when `status` was written; 0 while it is being written */
    char status[CONTROL_TEXT];  /* for the HUD */
} ProcessSlot;

typedef struct Control {
    char magic[32];
    uint64_t size;              /* sizeof(Control), since builds of one version may differ too */
    int32_t owner;              /* frame2c's process */
    char program[CONTROL_NAME]; /* as the user named it */
    CaptureSettings settings;

    _Atomic uint64_t trigger; /* as ProcessSlot.trigger, for whichever process ends a frame first */
    atomic_bool key_armed;    /* by frame2c, on X11 */
    atomic_bool after_taken, slower_taken;
    atomic_uint releases; /* grows when held programs are to run on */
    atomic_bool ending;   /* no more captures are wanted */
    _Atomic uint64_t spool_count;

    /* Why nothing may have been captured. */
    atomic_uint apis_left_out; /* 1 << ApiId */
    atomic_bool name_left_out, out_of_slots, track_lost;
    char left_out_name[CONTROL_NAME];

    ProcessSlot slots[CONTROL_PROCESSES];
    FrameTime times[][CONTROL_TIMES]; /* a row for each slot, with CaptureSettings.timeline only */
} Control;

static inline bool control_is_of_this_build(const Control *control)
{
    return control->size == sizeof *control && strncmp(control->magic, CONTROL_MAGIC, sizeof control->magic) == 0;
}

static inline uint64_t control_clock(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline uint64_t control_now(void)
{
    return control_clock(CLOCK_MONOTONIC);
}

/* The first frame from `frame` on that --frame and --count ask for, or 0. */
static inline uint64_t control_next_listed(const CaptureSettings *settings, uint64_t frame)
{
    for (uint32_t i = 0; i < settings->frame_count; i++)
        if (frame < settings->frames[i] + settings->count)
            return frame > settings->frames[i] ? frame : settings->frames[i];
    return 0;
}
