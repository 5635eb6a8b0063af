/* What it takes to live in other people's processes. */
#pragma once

/* Visible to the program, if exports.map lists it too. */
#define HOOK_EXPORT __attribute__((visibility("default")))

/* Read with no call and no allocation. The hook may be opened late, as a layer, and then has only the few hundred
 * spare bytes of the loader: keep these to pointers and counters. */
#define HOOK_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* For what a sanitizer's own start-up reaches, before instrumented code or its interceptors can run. */
#define HOOK_EARLY __attribute__((no_sanitize("address", "thread", "undefined")))
