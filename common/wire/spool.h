/* The spool: one file for each captured frame, written by the hook and read by frame2c of the same build.
 *
 * It is a SpoolHeader, then records, each a RecordHeader and a body, aligned to 8 bytes. Their order in the file is the
 * global sequence. A writer stores `size` last, in space that was zero, so a size of 0 or one that passes the end of
 * the file ends the spool, and whatever precedes it is whole. A spool with no RECORD_END is an incomplete frame. */
#pragma once

#include <stdint.h>

#define SPOOL_MAGIC "frame2c\1"

typedef struct SpoolHeader {
    char magic[8];
    uint64_t stamp;    /* the sum of every Api.stamp */
    uint64_t frame;    /* counted from 1 */
    char program[256]; /* the name that the project takes: no path; ends in NUL */
} SpoolHeader;

typedef enum RecordKind {
    RECORD_CALL = 1,   /* body: a payload (record.h) */
    RECORD_DATA,       /* body: stashed bytes that calls refer to, or padding; skipped in the sequence */
    RECORD_NOTE,       /* body: key NUL value NUL, for the manifest's "driver": vendor, renderer, version */
    RECORD_WARNING,    /* body: the text of a WarningCode, NUL, message, NUL */
    RECORD_HIDDEN,     /* body: NUL name NUL: something of the driver's that the program was not offered */
    RECORD_PICTURE,    /* body: a SpoolPicture; the last one is the reference */
    RECORD_END,        /* the frame is whole, and belongs to `api`; records of other APIs are dropped */
    RECORD_WITHDRAWAL, /* no body: the drafts with this `tag.owner` are dropped */
} RecordKind;

typedef enum Phase {
    PHASE_CREATE,   /* makes the owner, with all that cannot change afterwards */
    PHASE_CONTENTS, /* fills it; can be run again on its own */
    PHASE_STATE,    /* sets what can change; can be run again on its own */
    PHASE_FRAME,    /* the program's own calls */
} Phase;

enum CallFlag {
    /* Written before a call that is recorded after it returns. Kept only if it never did. */
    CALL_ATTEMPT = 1 << 0,
    /* Sets what a new object has anyway. Printed only where the reset runs its phase again. */
    CALL_AT_DEFAULT = 1 << 1,
    /* Selects the owner (a bind). Left out where the phase follows the owner's previous one in one function. */
    CALL_PREAMBLE = 1 << 2,
    /* The program has made the call, but it takes effect later, and is recorded again then. Kept only in an incomplete
     * frame, until it is withdrawn. `owner` tells a run of drafts from the others. */
    CALL_DRAFT = 1 << 3,
    /* The driver answered it with an error, so it changed nothing. Most calls are not asked. */
    CALL_REFUSED = 1 << 4,
    /* Bits from here up are each API's own. */
    CALL_API_FLAG = 1 << 8,
};

/* Whom a call belongs to. */
typedef struct CallTag {
    uint64_t owner;       /* the name or handle of the object that a snapshot call sets up */
    uint32_t context;     /* the API's own number for the current context; 0 if it has none */
    uint16_t owner_class; /* 1 + index into Api.classes; 0 for no owner: the call is never pruned nor run again */
    uint16_t flags;       /* CallFlag */
    uint32_t phase;       /* Phase */
    uint32_t thread;      /* filled in by the spool writer */
} CallTag;

typedef struct RecordHeader {
    uint64_t size; /* with this header; a multiple of 8 */
    uint16_t kind; /* RecordKind */
    uint16_t api;  /* ApiId */
    uint32_t command;
    CallTag tag;
} RecordHeader;

typedef enum PixelOrder { PIXELS_RGBA, PIXELS_BGRA } PixelOrder;

/* Followed by width * height pixels of 4 bytes, with no padding. Alpha is not looked at. */
typedef struct SpoolPicture {
    uint32_t width, height;
    uint32_t order;     /* PixelOrder */
    uint32_t bottom_up; /* the first row is the lowest */
} SpoolPicture;
