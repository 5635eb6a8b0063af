/* The replay's clock, its name, where its executable lies, and what it says if it crashes. */
#pragma once

#include <stdio.h>

/* Monotonic. */
double harness_process_now_us(void);
void harness_process_sleep_us(double us);
/* An absolute path, which lasts. */
const char *harness_process_folder(void);
/* What libraries find when they ask libc what the process is called. */
void harness_process_set_name(const char *name);
/* From now on, a crash that follows from a lack of memory says so and exits 2. Call once. */
void harness_process_catch_crashes(void);
/* After that: any other crash prints "crashed (SIGNAL)" and this text, which must last, and exits 2. */
void harness_process_explain_crash(const char *text);
/* Calls `work` in a copy of the process, and returns what that wrote, to be read from its start. If the copy fails, the
 * replay ends as it did. Only before a driver is loaded. */
FILE *harness_process_run_apart(void (*work)(FILE *results));
