/* The replay's clock, where its executable lies, and what it says if it crashes. */
#pragma once

/* Monotonic. */
double harness_process_now_us(void);
void harness_process_sleep_us(double us);
/* An absolute path, which lasts. */
const char *harness_process_folder(void);
/* From now on a crash prints "crashed (SIGNAL)" and this text, which must last, and exits 2. */
void harness_process_explain_crash(const char *text);
