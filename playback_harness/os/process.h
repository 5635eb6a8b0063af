/* The replay's clock, and where its executable lies. */
#pragma once

/* Monotonic. */
double harness_process_now_us(void);
void harness_process_sleep_us(double us);
/* An absolute path, which lasts. */
const char *harness_process_folder(void);
