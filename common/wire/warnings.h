/* Every reason why a replay may differ from its program. The codes are in manifests, so they never change, and
 * docs/warnings.md explains each; a test holds the two lists together. */
#pragma once

#define EACH_WARNING_CODE(CODE)                                                                                        \
    CODE(INEXACT_CALL, "inexact-call")                                                                                 \
    CODE(ACCUMULATION_BUFFER, "accumulation-buffer")                                                                   \
    CODE(ALIASED_MEMORY, "aliased-memory")                                                                             \
    CODE(CONTENTS_NOT_READ, "contents-not-read")                                                                       \
    CODE(CONTEXT_BUSY, "context-busy")                                                                                 \
    CODE(DELETED_OBJECT, "deleted-object")                                                                             \
    CODE(DEVICE_ADDRESSES, "device-addresses")                                                                         \
    CODE(DEVICE_LOST, "device-lost")                                                                                   \
    CODE(INCOMPLETE_FRAME, "incomplete-frame")                                                                         \
    CODE(NO_ASSEMBLY, "no-assembly")                                                                                   \
    CODE(NO_REFERENCE, "no-reference")                                                                                 \
    CODE(REPLAY_STOPS, "replay-stops")                                                                                 \
    CODE(RESOURCE_NOT_BOUND, "resource-not-bound")                                                                     \
    CODE(RESULT_NOT_CHECKED, "result-not-checked")                                                                     \
    CODE(SHARED_MEMORY, "shared-memory")                                                                               \
    CODE(STATE_NOT_READ, "state-not-read")                                                                             \
    CODE(UNKNOWN_COMMAND, "unknown-command")                                                                           \
    CODE(UNKNOWN_STRUCTURE, "unknown-structure")                                                                       \
    CODE(UNSUPPORTED_CALL, "unsupported-call")                                                                         \
    CODE(WINDOW_RESIZED, "window-resized")

typedef enum WarningCode {
#define CODE(name, text) WARNING_##name,
    EACH_WARNING_CODE(CODE)
#undef CODE
} WarningCode;

/* Null for a number that is no code, as a damaged spool may hold. */
static inline const char *warning_code_text(unsigned code)
{
#define CODE(name, text) text,
    static const char *const TEXTS[] = {EACH_WARNING_CODE(CODE)};
#undef CODE
    return code < sizeof TEXTS / sizeof *TEXTS ? TEXTS[code] : (const char *)0;
}
