/* Tells a lack of memory or of room from other failures, in frame2c's own process and in the programs that it runs. */
#pragma once

#include "common/util/error.h"

#define SHORTAGE_MEMORY_REMEDY "close other programs, or raise the limit if one is set"

/* The status of a process that shortage_exit() has ended. Its parent says why. */
enum { SHORTAGE_STATUS = 99 };

_Noreturn void shortage_exit(void);
/* From now on, a crash or a fatal error of GLib's that follows from a lack of memory is shortage_exit(). */
void shortage_catch_crashes(void);
/* Whether ulimit bounds this process's memory, or little more can be had. */
bool shortage_memory_is_tight(void);

/* Both fail, with the cause and the remedy, if they find a shortage. `folder` is within TMPDIR. */
bool shortage_check_room(const char *folder, GError **error);
/* Looks for what compilers and build tools say of one. */
bool shortage_check_log(const char *log, const char *folder, GError **error);
/* For a program that SIGXFSZ has ended. Returns false. */
bool shortage_set_file_limit(GError **error);
/* Whether the error, which may be null, is one of those three functions'. */
bool shortage_is(const GError *error);
