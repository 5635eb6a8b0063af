/* Writes the spool (common/wire/spool.h) of the frame being captured. Any thread may call these. With no capture under
 * way they do nothing. They keep errno, keep no descriptor open, and hold no lock once they return. A failure (a full
 * disk, no memory) abandons the capture, tells frame2c why, and is sticky: callers need not check. What has been
 * written survives a crash of the program. */
#pragma once

#include "common/wire/record.h"
#include "common/wire/spool.h"
#include "common/wire/warnings.h"

/* How to encode one API's calls. */
typedef struct SpoolCodec {
    const Api *api;
    Measure *const *measures;
} SpoolCodec;

/* Encodes and appends a call. Measure functions get `user`, run with no lock held, and may call the driver.
 * With CALL_ATTEMPT in the tag, outputs are not read. */
void spool_call(const SpoolCodec *codec, CallTag tag, uint32_t command, const void *arguments, void *user);
/* Appends a call that record_encode() made earlier. */
void spool_payload(const Api *api, CallTag tag, uint32_t command, const void *payload, size_t size);
/* Takes back the calls that were recorded as CALL_DRAFT with this owner. */
void spool_withdraw(const Api *api, uint64_t owner);

/* Room in the spool for the driver to read an image or buffer straight into; null after a failure. Data in it that a
 * call points to is not copied again, so it may not be changed afterwards. It starts as zeros. Give it back once those
 * calls are recorded, which frees its memory. */
void *spool_reserve(size_t size);
void spool_release(void *room);

/* The reference: what the program is about to show. */
void spool_picture(const Api *api, SpoolPicture picture, const void *pixels);
void spool_note(const Api *api, const char *key, const char *value);
void spool_hidden(const Api *api, const char *name);
/* The replay may differ, for the reason that docs/warnings.md gives under `code`. Repeats are folded later. */
void spool_warn(const Api *api, WarningCode code, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Gives up on this capture. The reason is shown to the user, so it names the cause and the remedy. */
void spool_abandon(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The rest is for the session alone. One spool is open at a time, and calls to these must not overlap. */

struct CaptureRequest;
struct SpoolState;

/* Starts the request's spool in `folder`. Why it fails, now or later, is left in `state`. */
bool spool_open(const char *folder, const struct CaptureRequest *request, const char *program,
                struct SpoolState *state);
/* How many of the program's own calls to this API it holds. */
uint64_t spool_frame_calls(const Api *api);
/* Ends it as that frame of that API. False if it has failed, and then nothing is left of it. */
bool spool_close(const Api *api, uint64_t frame);
void spool_discard(void);
/* For the child of a fork, which must leave its parent's spool alone. */
void spool_forget(void);
